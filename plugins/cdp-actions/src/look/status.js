/** How the page stands. */
function pageState() {
  return {
    title: document.title,
    state: [
      document.readyState === 'complete' ? 'loaded' : 'loading',
      document.visibilityState,
      `viewport ${innerWidth}x${innerHeight}`,
      `scrolled to ${Math.round(scrollX)},${Math.round(scrollY)} of ${document.documentElement?.scrollWidth}x${document.documentElement?.scrollHeight}`,
    ],
  };
}
