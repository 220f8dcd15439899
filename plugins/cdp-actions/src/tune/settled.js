/**
 * The window's size, once the page has had a frame in which to react to a change of it.
 * @returns {Promise<[number, number]>}
 */
async function settled() {
  await new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    // A page that is not being drawn has no frames.
    setTimeout(resolve, 500);
  });
  return [innerWidth, innerHeight];
}
