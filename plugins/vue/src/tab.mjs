// A tab, and scripts that run in its frames.

import { attach } from 'tabscope:pack/browser@0.1.0';
import find from '../../../sdk/src/browser/find.js?text';
import { Failure, kindOf } from './reply.mjs';

/** @typedef {{id: string, url: string, parent: string | null, withheld: string | null}} Frame */
/** @typedef {{frame: Frame, objectId?: string}} Subject An object of a frame's own scripts, or else its window. */

export class Tab {
  #handle;
  #objectGroup;

  /** @param {string} [target] */
  constructor(target) {
    const [handle, info] = attach(JSON.stringify({ target }));
    /** @type {{id: string, frames: Frame[], object_group: string}} */
    const { id, frames, object_group } = JSON.parse(info);
    this.#handle = handle;
    this.#objectGroup = object_group;
    this.id = id;
    /** The main frame first. */
    this.frames = frames.filter(({ withheld }) => !withheld);
  }

  /**
   * Runs a script with the subject as `this`, and gives what it returns.
   * @param {Subject} subject @param {string} script @param {unknown[]} args
   */
  call(subject, script, ...args) {
    return this.#evaluate(subject, script, args, true).value;
  }

  /**
   * As `call`, for an object.
   * @param {Subject} subject @param {string} script @param {unknown[]} args @returns {Subject | null}
   */
  callForObject(subject, script, ...args) {
    const { objectId } = this.#evaluate(subject, script, args, false);
    return objectId ? { frame: subject.frame, objectId } : null;
  }

  /**
   * The frames' answers, in turn. A subframe may be loading or going away, so its failures are passed over.
   * @template Answer
   * @param {(frame: Frame) => Answer} ask
   * @returns {Generator<NonNullable<Answer>>}
   */
  *answers(ask) {
    for (const frame of this.frames) {
      try {
        const answer = ask(frame);
        if (answer) yield answer;
      } catch (error) {
        if (!frame.parent || kindOf(error) === 'script-error') throw error;
      }
    }
  }

  /** The element of a ref such as `@12`, or the first that a CSS selector matches. @param {string} locator @returns {Subject} */
  find(locator) {
    const ref = locator.trim().match(/^@(\d+)$/);
    if (ref) return this.#findRef(Number(ref[1]));
    try {
      for (const element of this.answers((frame) => this.callForObject({ frame }, find, locator))) return element;
    } catch (error) {
      if (kindOf(error) !== 'script-error') throw error;
      throw new Failure('invalid-arguments', `${JSON.stringify(locator)} is not an id, a ref or a valid CSS selector`);
    }
    throw new Failure('no-element', `no element matches ${JSON.stringify(locator)}`);
  }

  /** @param {number} number */
  #findRef(number) {
    const { frame: id, node } = JSON.parse(this.#handle.perform(JSON.stringify({ resolve_ref: number })));
    const frame = this.frames.find((each) => each.id === id);
    try {
      const resolved = frame && this.#send(frame, 'DOM.resolveNode', { backendNodeId: node }, 'page');
      const element = frame && { frame, objectId: resolved.object.objectId };
      if (element && this.call(element, 'function () { return this.isConnected }')) return element;
    } catch (error) {
      if (kindOf(error) !== 'cdp') throw error;
    }
    throw new Failure('stale-ref', `the element of @${number} is no longer on the page`);
  }

  /** @param {Subject} subject @param {string} script @param {unknown[]} args @param {boolean} returnByValue */
  #evaluate({ frame, objectId }, script, args, returnByValue) {
    const given = args.map((value) => ({ value: value ?? null }));
    const params = { functionDeclaration: script, objectId, arguments: given, returnByValue, awaitPromise: true };
    const { result, exceptionDetails } = this.#send(frame, 'Runtime.callFunctionOn', params, objectId ? null : 'page');
    if (exceptionDetails) throw new Failure('script-error', result.description ?? exceptionDetails.text);
    return result;
  }

  /** @param {Frame} frame @param {string} method @param {object} params @param {'page' | null} world */
  #send(frame, method, params, world) {
    const command = { method, params: { ...params, objectGroup: this.#objectGroup }, frame: frame.id, world };
    const [answer] = this.#handle.send(JSON.stringify({ commands: [command] }));
    if (answer.tag === 'err') throw Object.assign(new Error(answer.val.message), { payload: answer.val });
    return JSON.parse(answer.val);
  }
}
