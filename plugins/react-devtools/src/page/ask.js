/**
 * Puts a question to this document's agent, if it has one that is ready.
 * @this {unknown} The element or object that the question is about.
 * @param {string} key
 * @param {string} question
 * @param {unknown} details
 * @param {boolean} bare Give the answer alone, because it is wanted as an object.
 */
function ask(key, question, details, bare) {
  const agent = Reflect.get(window, Symbol.for(key));
  if (agent?.number === undefined) return null;
  const answer = agent[question](details, this) ?? null;
  return bare ? answer : [agent.number, answer];
}
