/**
 * @typedef {object} PreviewOptions
 * @property {number} [wholeLevels] Outer levels that are the caller's own, such as a record of props. Three more are shown.
 * @property {string[]} [path] Show only what is at this path.
 * @property {number} [offset] At the path, skip this many items.
 * @property {(value: any) => string | undefined} [label] Gives the words that stand for a framework's own objects.
 * @property {(value: any) => unknown} [unwrap] Gives what a framework's box, such as a signal or a ref, holds.
 */

/**
 * Copies a bounded part of any value, in the form that `Preview` in preview.rs reads. It never throws.
 * @param {unknown} root
 * @param {PreviewOptions} options
 */
function preview(root, { wholeLevels = 0, path = [], offset = 0, label, unwrap = (value) => value }) {
  // Text is sent far past where it will be cut, so that a secret across the cut is still recognised.
  const TEXT = 12_000;
  const [WIDTH, WHOLE_WIDTH, LEVELS] = [100, 500, 3];
  const left = { values: 2_000, text: 400_000 };

  /** @param {any} value @returns {boolean} */
  const isList = (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

  /** @param {any} value @returns {string | undefined} */
  function wordsFor(value) {
    if (typeof value === 'function') return value.name ? `[fn ${value.name}]` : '[fn]';
    if (typeof value === 'symbol') return '[symbol]';
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'number' && !Number.isFinite(value)) return `[${value}]`;
    if (typeof value !== 'object' || value === null) return undefined;
    if (value instanceof Date) return `[Date ${value.toJSON() ?? 'invalid'}]`;
    if (value instanceof Error) return `[${value.name}: ${value.message}]`;
    if (value instanceof RegExp || value instanceof URL) return `[${value.constructor.name} ${value}]`;
    if (value instanceof Element) return `[element ${value.localName}${value.id && '#'}${value.id}]`;
    if (value instanceof Node || value instanceof Promise) return `[${value.constructor.name}]`;
    return value.window === value ? '[Window]' : label?.(value);
  }

  /** @param {any} value @returns {{size: number, keyAt: (index: number) => any, read: (key: any) => unknown}} */
  function membersOf(value) {
    if (value instanceof Map) {
      const keys = [...value.keys()];
      return { size: keys.length, keyAt: (index) => keys[index], read: (key) => value.get(key) };
    }
    if (value instanceof Set) return membersOf([...value]);
    if (isList(value)) return { size: value.length, keyAt: (index) => index, read: (key) => value[key] };
    const keys = Object.keys(value);
    return { size: keys.length, keyAt: (index) => keys[index], read: (key) => value[key] };
  }

  /** @param {any} key @param {number} index */
  const nameOf = (key, index) => (Object(key) === key ? `[key ${index}]` : String(key));

  /** @type {{value: any, copy: any, ancestors: unknown[]}[]} */
  const unopened = [];

  /** @param {() => unknown} read @param {unknown[]} ancestors */
  function copyOf(read, ancestors) {
    try {
      const value = unwrap(read());
      const shown = wordsFor(value) ?? value ?? null;
      if (typeof shown === 'string') {
        left.text -= Math.min(shown.length, TEXT);
        if (left.text < 0 && shown.length > 100) return `[text of ${shown.length} characters]`;
        return shown.length > TEXT ? { text: shown.slice(0, TEXT), size: shown.length } : shown;
      }
      if (typeof shown !== 'object' || shown === null) return shown;
      if (ancestors.includes(shown)) return '[circular]';
      if (ancestors.length >= wholeLevels + LEVELS) return '[max depth]';
      const copy = {};
      unopened.push({ value: shown, copy, ancestors: [...ancestors, shown] });
      return copy;
    } catch (error) {
      return `[threw ${error instanceof Error ? error.message : 'when read'}]`;
    }
  }

  /** @param {(typeof unopened)[number]} container */
  function open({ value, copy, ancestors }) {
    const { size, keyAt, read } = membersOf(value);
    const start = ancestors.length === 1 ? Math.min(offset, size) : 0;
    const width = ancestors.length <= wholeLevels ? WHOLE_WIDTH : Math.min(WIDTH, Math.max(left.values, 0));
    const indexes = Array.from({ length: Math.min(width, size - start) }, (_, index) => start + index);
    left.values -= indexes.length;
    copy.size = size - start;
    copy.items = indexes.map((index) => copyOf(() => read(keyAt(index)), ancestors));
    if (!isList(value) || start > 0) copy.keys = indexes.map((index) => nameOf(keyAt(index), index));
    if (value instanceof Map || value instanceof Set) copy.kind = value instanceof Map ? 'Map' : 'Set';
  }

  /** @type {any} */
  let target = root;
  const names = [];
  for (const [depth, step] of path.entries()) {
    try {
      const { size, keyAt, read } = membersOf(Object(target) === target ? target : {});
      let index = 0;
      while (index < size && nameOf(keyAt(index), index) !== step) index++;
      if (index === size) return { missing: depth };
      names.push(step === 'value' && typeof target.name === 'string' ? target.name.slice(0, 200) : null);
      target = unwrap(read(keyAt(index)));
    } catch {
      return { missing: depth };
    }
  }

  const copy = copyOf(() => target, []);
  // Level by level, so that one huge value does not use up what its neighbours need.
  for (const container of unopened) {
    try {
      open(container);
    } catch {
      Object.assign(container.copy, { text: '[threw when read]' });
    }
  }
  return { copy, names };
}
