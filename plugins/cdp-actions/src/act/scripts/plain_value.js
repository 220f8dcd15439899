/**
 * This object as data that JSON can hold. What it cannot hold is named.
 * @this {object}
 */
function plainValue() {
  'use strict';
  let budget = 50000;
  /** @type {(value: any, above: unknown[]) => unknown} */
  const plain = (value, above) => {
    if (typeof value === 'function') return `[function ${value.name}]`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (above.includes(value)) return '[circular]';
    if (above.length > 20 || budget < 0) return '[too much]';
    if (value === window) return '[window]';
    if (value instanceof Node) return value instanceof Element ? `<${value.localName}${value.id && `#${value.id}`}>` : `[${value.nodeName}]`;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    const path = [...above, value];
    if (value[Symbol.iterator]) {
      const items = [];
      for (const item of value) {
        items.push(budget-- < 0 ? '[too much]' : plain(item, path));
        if (budget < -1) break;
      }
      return items;
    }
    if (typeof value.toJSON === 'function') return plain(value.toJSON(), path);
    /** @type {Record<string, unknown>} */
    const fields = Object.create(null);
    for (const key in value) {
      try {
        const field = value[key];
        if (typeof field !== 'function' || Object.hasOwn(value, key)) fields[key] = budget-- < 0 ? '[too much]' : plain(field, path);
      } catch (error) {
        fields[key] = `[threw ${error}]`;
      }
    }
    return fields;
  };
  return plain(this, []);
}
