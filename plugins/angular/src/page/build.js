/** What `Build` in page.rs reads, or null if no Angular app has started in this document. */
function build() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    // A page that was rendered on a server has the attribute before Angular runs.
    const started = [...root.querySelectorAll('[ng-version]')].find((element) => '__ngContext__' in element);
    if (started) {
      const development = typeof Reflect.get(window, 'ng')?.getComponent === 'function';
      return { version: started.getAttribute('ng-version'), development };
    }
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  }
  return null;
}
