/**
 * Resolves when the document next changes, or after a while.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function nextChange(milliseconds) {
  return new Promise((resolve) => {
    const finish = () => {
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(finish);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(finish, milliseconds);
  });
}
