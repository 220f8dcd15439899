/**
 * The visible link that searches for what the focused field holds.
 * @param {Dom} dom
 */
function resultsLink(dom) {
  const query = /** @type {HTMLInputElement | null} */ (dom.focused())?.value?.trim().toLowerCase();
  const links = dom.roots().flatMap((root) => [...root.querySelectorAll('a')]);
  const searches = links.filter((link) => query && link.checkVisibility() && [...new URLSearchParams(link.search).values()].some((value) => value.trim().toLowerCase() === query));
  return searches.find((link) => /\b(all|results)\b/i.test(link.innerText)) ?? searches.find((link) => /search/i.test(link.pathname)) ?? null;
}
