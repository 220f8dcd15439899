/**
 * The components and directives behind this element.
 * @this {Element}
 * @param {import('./types').Kit} kit
 * @param {Element} host That of its component.
 */
function which(kit, host) {
  const { ng, classFacts, hostOf } = kit;
  const MOST_COMPONENTS = 12;

  /** No template holds a component that a router or other code made, so the one around it stands in. @param {Element} inner */
  function ownerOf(inner) {
    const owner = ng.getOwningComponent(inner);
    return owner ? ng.getHostElement(owner) : hostOf(inner.parentNode);
  }

  const chain = [];
  for (let /** @type {Element | null} */ each = host; each; each = ownerOf(each)) chain.push(each);
  const hosts = chain.slice(0, MOST_COMPONENTS);
  const components = hosts.flatMap((each) => ng.getComponent(each) ?? []);
  const directives = ng.getDirectives(this);
  const facts = {
    components: components.map(({ constructor }) => classFacts(constructor)),
    more_owners: chain.length - components.length,
    directives: directives.map(({ constructor }) => classFacts(constructor)),
    listeners: [...new Set(ng.getListeners(this).map(({ name }) => name))],
    is_host: host === this,
  };
  const types = [...components, ...directives].map(({ constructor }) => constructor);
  return { facts, types, hosts };
}
