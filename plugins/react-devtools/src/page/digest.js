// Turning a commit's renders into reasons, and counting together those of one component that share them.

import { codeOf } from './equality.js';
import {
  Tag,
  contextName,
  contextOf,
  elementFiber,
  isComponent,
  nameOf,
  ownerOf,
  plainName,
  typeOf,
  unwrap,
} from './fibers.js';
import { siteOf } from './owners.js';
import { changedProviders, reasonsFor } from './reasons.js';

/** @import { Commit, Fiber, Group, Reason, Render, Trace } from './types' */

/** By code, not identity, so that a component that is defined anew in each render is still one. @type {Map<string, number>} */
const numberByCode = new Map();
/** @type {WeakMap<Function, number>} */
const numberByDefinition = new WeakMap();

/** @param {unknown} type */
function definitionNumber(type) {
  const definition = unwrap(type);
  if (typeof definition !== 'function') return -1;
  if (!numberByDefinition.has(definition)) {
    const code = codeOf(definition);
    if (!numberByCode.has(code)) numberByCode.set(code, numberByCode.size);
    numberByDefinition.set(definition, numberByCode.get(code) ?? -1);
  }
  return numberByDefinition.get(definition);
}

/** @param {Fiber} fiber */
function placeOf(fiber) {
  const owner = ownerOf(fiber);
  return { owner: owner && plainName(owner), site: siteOf(fiber) };
}

/** Where a needlessly new value entered the tree, if not at this component's own JSX. @param {Render} render @param {Reason} reason */
function originOf(render, { kind, name = '', change }) {
  if (kind === 'context') {
    const provider = changedProviders(render).find(({ fiber }) => contextName(contextOf(fiber)) === name);
    return provider && placeOf(provider.fiber);
  }
  if (kind !== 'props' || !change) return undefined;
  let first = null;
  for (let above = render.above; above; above = above.above) {
    if (isComponent(above.fiber) && Object.values(above.props).includes(render.props[name])) first = above;
  }
  return first ? placeOf(elementFiber(first.fiber)) : undefined;
}

/** The nearest component above that rendered for a reason of its own. @param {Render} render */
function triggerOf({ above }) {
  const isOwn = (/** @type {Reason} */ { kind }) => kind === 'state' || kind === 'context' || kind === 'forced';
  while (above && !(isComponent(above.fiber) && above.group?.reasons.some(isOwn))) above = above.above;
  return above && plainName(above.fiber);
}

/** @param {Trace} trace @param {Render} render @returns {Group} */
function groupOf({ groups }, render) {
  const { fiber } = render;
  const [name, component, reasons] = [nameOf(fiber), isComponent(fiber), reasonsFor(render)];
  const wrapped = elementFiber(fiber) !== fiber;
  const memo = component && (fiber.tag === Tag.memo || wrapped || !!render.type.prototype?.isPureReactComponent);
  const owner = component ? ownerOf(elementFiber(fiber)) : null;
  let key = `${fiber.tag} ${name} ${memo} ${definitionNumber(render.type)} ${owner && plainName(owner)}`;
  for (const reason of reasons) key += `\n${reason.kind} ${reason.name} ${reason.change}`;

  let group = groups.get(key);
  if (!group) {
    group = {
      name,
      type: typeOf(fiber),
      memo,
      reasons: reasons.map((reason) => ({ ...reason, origin: component ? originOf(render, reason) : undefined })),
      count: 0,
      time: 0,
      ...(component ? placeOf(elementFiber(fiber)) : { owner: null, site: null }),
      trigger: triggerOf(render),
      example: fiber,
    };
    groups.set(key, group);
  }
  return group;
}

/** Compares what the commit kept, and lets go of its old props and state. @param {Trace} trace @param {Commit} commit */
export function digest(trace, commit) {
  commit.collect();
  for (const render of commit.pending.splice(0)) {
    const group = (render.group = groupOf(trace, render));
    const self = Math.max(render.self, 0);
    group.count++;
    commit.components.push({ fiber: render.fiber, group, actual: render.actual, self });
    // The time that React spends on a component's elements is that component's cost too.
    /** @type {Render | null} */
    let payer = render;
    while (payer && !isComponent(payer.fiber)) payer = payer.above;
    if (payer?.group) payer.group.time += self;
  }
}
