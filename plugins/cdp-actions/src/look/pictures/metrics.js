/** The window's place and size, then the size of the page. */
function metrics() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return [scrollX, scrollY, innerWidth, innerHeight, scrollWidth, scrollHeight];
}
