/** Gives the page a frame and a task in which to show what it has just been told. */
function settle() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}
