/**
 * Notes the files that this input is next given, because pages often clear it as soon as they have read it.
 * @this {HTMLInputElement}
 */
function awaitFiles() {
  const names = () => [...(this.files ?? [])].map((file) => file.name);
  return {
    given: new Promise((resolve) => {
      this.addEventListener('input', () => resolve(names()), { capture: true, once: true });
      // Choosing the files that it holds already raises no event.
      setTimeout(() => resolve(names()), 1500);
    }),
  };
}
