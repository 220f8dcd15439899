// From what the SDK's preview.js copied to plain JSON. The host masks it and cuts it to size.

const MOST_ITEMS = 20;

/** Long lists are shortened here, where what is left out can be counted. @param {any} copy @returns {unknown} */
export function plain(copy) {
  if (typeof copy?.text === 'string') return copy.size ? `${copy.text}… [${copy.size} characters]` : copy.text;
  if (!copy?.items) return copy;
  /** @type {{size: number, items: unknown[], keys?: string[], kind?: string}} */
  const { size, items, keys, kind } = copy;
  const shown = (keys ? items : items.slice(0, MOST_ITEMS)).map(plain);
  const more = size > shown.length ? `[${size - shown.length} more]` : undefined;
  if (!keys) return more ? [...shown, more] : shown;
  return { '[type]': kind, ...Object.fromEntries(keys.map((key, index) => [key, shown[index]])), '…': more };
}

/**
 * A value inside the keys and names that lead to it, because those are what tells the masker that it is secret.
 * @param {string[]} path
 * @param {(string | null)[]} names For each step that enters the `value` of a `{name, value}` pair, that name.
 * @param {unknown} value
 */
export const nested = (path, names, value) =>
  path.reduceRight((inner, key, index) => ({ ...(names[index] && { name: names[index] }), [key]: inner }), value);
