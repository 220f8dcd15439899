/**
 * Gives an origin the local storage that the test began with, once.
 * @param {{origin: string, localStorage?: {name: string, value: string}[]}[]} origins
 */
function storage(origins) {
  const items = origins.find(({ origin }) => origin === location.origin)?.localStorage ?? [];
  if (items.length === 0 || localStorage.length > 0 || history.length > 2) return;
  for (const { name, value } of items) localStorage.setItem(name, value);
}
