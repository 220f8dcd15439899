/**
 * What an assertion or a getter of Playwright's reads from these elements.
 * @this {Element[]}
 * @param {Reading} page
 * @param {string} subject such as `text` or `visible`
 * @param {string} name of the attribute, style or property
 * @returns {unknown}
 */
function observe(page, subject, name) {
  const element = /** @type {HTMLElement} */ (this[0]);
  const control = () => page.controlFor(element);
  /** @type {(node: Element | null) => boolean} */
  const isAriaDisabled = (node) => {
    const stated = node?.getAttribute('aria-disabled');
    return node !== null && (stated === 'true' || (stated !== 'false' && isAriaDisabled(page.parentOf(node))));
  };
  const isDisabled = () => control().matches(':disabled') || isAriaDisabled(control());
  /** @type {Record<string, () => unknown>} */
  const readers = {
    count: () => this.length,
    texts: () => this.map(page.textIn),
    innerTexts: () => this.map((each) => /** @type {HTMLElement} */ (each).innerText),
    classes: () => this.map((each) => each.getAttribute('class') ?? ''),
    title: () => document.title,
    url: () => location.href,
    text: () => page.textIn(element),
    textContent: () => element.textContent,
    innerText: () => element.innerText,
    innerHTML: () => element.innerHTML,
    class: () => element.getAttribute('class') ?? '',
    id: () => element.id,
    attribute: () => element.getAttribute(name),
    css: () => getComputedStyle(element).getPropertyValue(name),
    value: () => control().value,
    values: () => [...control().querySelectorAll('option')].filter(({ selected }) => selected).map(({ value }) => value),
    visible: () => page.isVisible(element),
    attached: () => true,
    disabled: isDisabled,
    editable: () => !isDisabled() && !control().readOnly && control().ariaReadOnly !== 'true',
    checked: () => (control() instanceof HTMLInputElement ? control().checked : control().ariaChecked === 'true'),
    indeterminate: () => control().indeterminate === true || control().ariaChecked === 'mixed',
    focused: () => /** @type {Document} */ (element.getRootNode()).activeElement === element,
    empty: () => !(element.matches('input, textarea') ? control().value : element.textContent?.trim()),
    viewport: () =>
      new Promise((resolve) => {
        const observer = new IntersectionObserver(([{ intersectionRatio }]) => {
          observer.disconnect();
          resolve(intersectionRatio);
        });
        observer.observe(element);
      }),
  };
  return readers[subject]();
}
