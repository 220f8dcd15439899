// Answers and failures, in the shapes of wit/pack.wit and wit/shapes/reply.rs.

/** @typedef {{mediaType: string, body: Uint8Array}} Block */

/** @param {string} mediaType @param {string} text @returns {Block} */
function block(mediaType, text) {
  // QuickJS has no TextEncoder.
  const bytes = unescape(encodeURIComponent(text.toWellFormed()));
  const body = new Uint8Array(bytes.length);
  for (let index = 0; index < body.length; index++) body[index] = bytes.charCodeAt(index);
  return { mediaType, body };
}

/** @param {string[]} lines */
export const textBlock = (lines) => block('text/plain', lines.join('\n'));

/** @param {unknown} value */
export const jsonBlock = (value) => block('application/json', JSON.stringify(value));

/** The facts behind a text, which `--json` prints. @param {unknown} value */
export const dataBlock = (value) => block('application/vnd.tabscope.data+json', JSON.stringify(value));

/** A failure has the `payload` that the host's own have, so both pass through the same code. */
export class Failure extends Error {
  /** @param {string} kind @param {string} message @param {{tool?: string, arguments?: object}} [next] */
  constructor(kind, message, next) {
    super(message);
    this.payload = { kind, message, next: next ? JSON.stringify(next) : null };
  }
}

/** @param {unknown} error @returns {string | undefined} */
export const kindOf = (error) => Object(error).payload?.kind;

/** A text from the page, fit to stand inside a line. @param {string} text */
export const inline = (text) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ');

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
