// Telling a value that is only new from one that is different.

const MOST_COMPARISONS = 5_000;

/**
 * Whether two values hold the same. Functions do if their code does. Too large to tell counts as different.
 * @param {unknown} first
 * @param {unknown} second
 */
export function sameContent(first, second) {
  let budget = MOST_COMPARISONS;

  /** @param {any} a @param {any} b @param {number} depth @returns {boolean} */
  function same(a, b, depth) {
    if (Object.is(a, b)) return true;
    if (--budget < 0 || depth > 20 || Object(a) !== a || Object(b) !== b) return false;
    const prototype = Object.getPrototypeOf(a);
    if (prototype !== Object.getPrototypeOf(b)) return false;
    if (typeof a === 'function') return a.name === b.name && codeOf(a) === codeOf(b);
    if (a.$$typeof && 'props' in a) return a.type === b.type && a.key === b.key && same(a.props, b.props, depth + 1);
    if (a instanceof Date) return a.getTime() === b.getTime();
    if (a instanceof Map || a instanceof Set) return a.size === b.size && same([...a], [...b], depth + 1);
    if (Array.isArray(a)) return a.length === b.length && a.every((item, index) => same(item, b[index], depth + 1));
    // An instance may differ in what its keys do not show.
    if (prototype !== Object.prototype && prototype !== null) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => key in b && same(a[key], b[key], depth + 1));
  }

  try {
    return same(first, second, 0);
  } catch {
    return false; // A getter threw.
  }
}

/** @param {unknown} definition */
export const codeOf = (definition) =>
  typeof definition === 'function' ? Function.prototype.toString.call(definition) : '';
