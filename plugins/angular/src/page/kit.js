/** @import { Kit, Ng, Outline, Preview } from './types' */

/**
 * Makes what each of this pack's scripts is given first.
 * @param {Preview} preview
 * @param {Outline} outline
 * @returns {Kit}
 */
function kit(preview, outline) {
  /** @type {Ng} */
  const ng = Reflect.get(window, 'ng');

  /** @type {Kit['nameOf']} */
  function nameOf(token) {
    if (typeof token === 'string') return JSON.stringify(token);
    // esbuild puts an underscore before the name of a class that has static members.
    if (typeof token === 'function') return token.ɵcmp?.debugInfo?.className ?? token.name.replace(/^_/, '');
    if (token?.ngMetadataName === 'InjectionToken') return token._desc || 'an unnamed InjectionToken';
    return typeof token === 'symbol' ? String(token) : 'an unnamed object';
  }

  /** @type {Kit['isService']} */
  const isService = (value) => typeof value === 'object' && Boolean(value?.constructor?.ɵprov);

  /** @type {Kit['isEverywhere']} */
  const isEverywhere = (token) => typeof token?.__NG_ELEMENT_ID__ === 'function' || token?.__NG_ELEMENT_ID__ === -1;

  /** @param {any} value @returns {unknown} */
  function unwrap(value) {
    if (typeof value === 'function') return ng.isSignal(value) ? unwrap(value()) : value;
    if (typeof value !== 'object' || value === null || value.window === value) return value;
    if (value.subscribe && typeof value.getValue === 'function') return value.getValue();
    if (value.valueChanges && !value.control && typeof value.getRawValue === 'function') return value.getRawValue();
    return value.nativeElement instanceof Element ? value.nativeElement : value;
  }

  /** @param {any} value */
  function label(value) {
    const type = value.constructor;
    if (!type || type === Object) return undefined;
    if (type.ɵcmp || type.ɵdir) return `[${type.ɵcmp ? 'component' : 'directive'} ${nameOf(type)}]`;
    if (isService(value)) return `[service ${nameOf(type)}]`;
    const isMachinery = isEverywhere(type) || value._lView || value.subscribe || value.unsubscribe;
    return isMachinery || (value.destroy && signalNodeIn(value)) ? `[${nameOf(type)}]` : undefined;
  }

  /** @type {Kit['signalNodeIn']} */
  function signalNodeIn(value) {
    const key = Object.getOwnPropertySymbols(value).find(({ description }) => description === 'SIGNAL');
    return key && value[key];
  }

  /** @type {Kit['show']} */
  function show(value, options = {}) {
    // What a path leads to is the first thing to be labelled, and it is opened instead.
    let opened = !options.path?.length;
    /** @param {unknown} each */
    const labelOnceInside = (each) => (opened ? label(each) : void (opened = true));
    return preview(value, { ...options, unwrap, label: labelOnceInside });
  }

  /** @type {Kit['classFacts']} */
  function classFacts(type) {
    const { filePath, lineNumber } = type.ɵcmp?.debugInfo ?? {};
    return { name: nameOf(type), source: filePath ? `${filePath}:${lineNumber}` : null };
  }

  /** @type {Kit['nearestBelow']} */
  function nearestBelow(parent, test) {
    /** @type {Element[]} */
    const found = [];
    /** @param {ParentNode & {shadowRoot?: ShadowRoot | null}} node */
    function search(node) {
      if (node.shadowRoot) search(node.shadowRoot);
      for (let child = node.firstElementChild; child; child = child.nextElementSibling) {
        if (test(child)) found.push(child);
        else search(child);
      }
    }
    search(parent);
    return found;
  }

  /** @type {Kit['hostOf']} */
  function hostOf(start) {
    // Markup that Angular did not make, such as innerHTML, belongs to whoever made the element around it.
    for (let /** @type {any} */ node = start; node; node = node.parentNode ?? node.host) {
      const component = node instanceof Element && (ng.getComponent(node) ?? ng.getOwningComponent(node));
      if (component) return ng.getHostElement(component);
    }
    return null;
  }

  return { ng, outline, show, nameOf, classFacts, isService, isEverywhere, signalNodeIn, nearestBelow, hostOf };
}
