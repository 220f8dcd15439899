/**
 * The outline of the components from this host down, or of the whole document.
 * @this {Element | Window}
 * @param {import('./types').Kit} kit
 * @param {string | null} search
 */
function tree(kit, search) {
  const { ng, outline, nameOf, nearestBelow } = kit;
  const development = typeof ng?.getComponent === 'function';

  /** A production build does not tell hosts from other elements. @param {Element} element */
  const looksLikeHost = (element) =>
    (element.localName.includes('-') && element.localName !== 'router-outlet') ||
    element.getAttributeNames().some((name) => /^(_nghost-|ng-version$)/.test(name));
  /** @param {Element} element */
  const isHost = (element) =>
    '__ngContext__' in element && (development ? Boolean(ng.getComponent(element)) : looksLikeHost(element));

  const start = this instanceof Element ? this : document.documentElement;
  const { lines, nodes, notes } = outline(isHost(start) ? [start] : nearestBelow(start, isHost), {
    childrenOf: (host) => nearestBelow(host, isHost),
    nameOf: (host) => `${development ? `${nameOf(ng.getComponent(host)?.constructor)} ` : ''}<${host.localName}>`,
    search,
  });
  return { facts: { lines, notes }, hosts: nodes };
}
