/**
 * Runs a discovered tool. Gives its result as JSON text, followed by the elements that stood in it.
 * @param {string} name
 * @param {Record<string, unknown>} input
 * @param {string} marker The key of an object that stands for an element.
 * @param {string[]} elementKeys The parameters that `elements` are for.
 * @param {...Element} elements
 */
async function execute(name, input, marker, elementKeys, ...elements) {
  const [MOST_VALUES, MOST_LEVELS, MOST_ELEMENTS] = [100_000, 60, 500];
  elementKeys.forEach((key, index) => (input[key] = elements[index]));
  const result = await Reflect.get(window, '__dtmcp').executeTool(name, input);

  /** @type {Element[]} */
  const found = [];
  let room = MOST_VALUES;

  /** @param {any} value @param {unknown[]} ancestors @returns {unknown} */
  function copy(value, ancestors) {
    room--;
    if (typeof value === 'function') return '<Function object>';
    if (typeof value === 'bigint' || typeof value === 'symbol') return value.toString();
    if (typeof value === 'string') return value.toWellFormed();
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Element && (found.includes(value) || found.length < MOST_ELEMENTS)) {
      return { [marker]: found.includes(value) ? found.indexOf(value) : found.push(value) - 1 };
    }
    if (ancestors.includes(value)) return '<Circular reference>';
    const prototype = Object.getPrototypeOf(value);
    const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
    if (!isPlain && !Array.isArray(value)) return `<${value.constructor?.name || 'Object'} instance>`;
    if (ancestors.length >= MOST_LEVELS || room < 0) return '<Too large to show>';

    const inside = [...ancestors, value];
    /** @param {string | number} key */
    const member = (key) => {
      try {
        return copy(value[key], inside);
      } catch {
        return '<Threw when read>';
      }
    };
    if (!Array.isArray(value))
      return Object.fromEntries(Object.keys(value).map((key) => [key.toWellFormed(), member(key)]));
    const items = [];
    while (items.length < value.length && room > 0) items.push(member(items.length));
    return items.length < value.length ? [...items, `<${value.length - items.length} more>`] : items;
  }

  const text = JSON.stringify(copy(result, []) ?? null);
  return Object.defineProperty(found, 'text', { value: text });
}
