/** The page's title and web storage. An area that the page may not use is null. */
function storage() {
  /** @param {'localStorage' | 'sessionStorage'} area */
  const read = (area) => {
    try {
      return Object.fromEntries(Object.entries(window[area]).sort());
    } catch {
      return null;
    }
  };
  return { title: document.title, localStorage: read('localStorage'), sessionStorage: read('sessionStorage') };
}
