/**
 * What is wrong with the layout at the present size: the first few of each kind, with the count of all.
 * @param {boolean} touch whether controls must suit a finger
 */
function responsive(touch) {
  const width = document.documentElement.clientWidth;
  const overflow = document.documentElement.scrollWidth - width;
  /** @type {Record<string, {element: Element, detail: string}[]>} */
  const found = { 'past the edge': [], 'text cut off': [], 'targets under 24px': [], 'text under 12px': [] };
  const controls = 'a[href], button, select, textarea, input:not([type=checkbox], [type=radio]), [role=button]';

  /** Each element, and whether one around it clips it or is already blamed. @type {[Element, boolean][]} */
  const pending = document.body ? [[document.body, false]] : [];
  for (const [element, contained] of pending) {
    const style = getComputedStyle(element);
    if (style.display === 'none') continue;
    const box = element.getBoundingClientRect();
    // Text for screen readers alone is in a box of one pixel.
    const shown = style.visibility === 'visible' && box.width > 1 && box.height > 1;
    const hasText = shown && [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const spills = element.scrollWidth - element.clientWidth;
    const right = box.right + (hasText && style.overflowX === 'visible' ? spills : 0);
    const beyond = Math.round(style.direction === 'rtl' ? -box.left - scrollX : right + scrollX - width);
    const sticksOut = overflow > 0 && !contained && shown && beyond > 0 && style.position !== 'fixed';

    if (sticksOut) found['past the edge'].push({ element, detail: `by ${beyond}px` });
    if (hasText && spills > 1 && /hidden|clip/.test(style.overflowX) && style.textOverflow === 'clip') {
      found['text cut off'].push({ element, detail: `by ${spills}px` });
    }
    if (touch && shown && style.display !== 'inline' && element.matches(controls) && Math.min(box.width, box.height) < 24) {
      found['targets under 24px'].push({ element, detail: `${Math.round(box.width)}x${Math.round(box.height)}` });
    }
    if (hasText && parseFloat(style.fontSize) < 12) found['text under 12px'].push({ element, detail: style.fontSize });

    const contains = contained || sticksOut || (element !== document.body && style.overflowX !== 'visible');
    for (const child of [...element.children, ...(element.shadowRoot?.children ?? [])]) pending.push([child, contains]);
  }
  const page = { size: `${innerWidth}x${innerHeight}`, overflow, adapts: !!document.querySelector('meta[name=viewport]') };
  const kinds = Object.entries(found);
  return [page, ...kinds.flatMap(([kind, all]) => all.slice(0, 3).map((one) => ({ ...one, kind, count: all.length })))];
}
