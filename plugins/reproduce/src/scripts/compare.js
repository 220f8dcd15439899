/**
 * Whether texts are what an assertion expects: one for one, or with `among`, in that order among others.
 * @param {Reading} page
 * @param {string[]} texts
 * @param {{string?: string, regexSource?: string, regexFlags?: string, matchSubstring?: boolean, ignoreCase?: boolean, normalizeWhiteSpace?: boolean}[]} expected
 * @param {boolean} among
 * @param {boolean} asClasses each expected word must be one of the text's
 */
function compare(page, texts, expected, among, asClasses) {
  /** @type {(text: string, wanted: (typeof expected)[number]) => boolean} */
  const fits = (text, { string = '', regexSource, regexFlags = '', matchSubstring, ignoreCase, normalizeWhiteSpace }) => {
    if (regexSource !== undefined) {
      const flags = ignoreCase === undefined ? regexFlags : regexFlags.replace('i', '') + (ignoreCase ? 'i' : '');
      return new RegExp(regexSource, flags).test(text);
    }
    if (asClasses) return page.tidy(string).split(' ').every((word) => text.split(/\s+/).includes(word));
    const spaced = [text, string].map((each) => (normalizeWhiteSpace ? page.tidy(each) : each));
    const [own, wanted] = spaced.map((each) => (ignoreCase ? each.toLowerCase() : each));
    return matchSubstring ? own.includes(wanted) : own === wanted;
  };
  const met = texts.reduce((count, text) => count + Number(count < expected.length && fits(text, expected[count])), 0);
  return met === expected.length && (among || texts.length === met);
}
