/**
 * The document's Core Web Vitals so far, by the definitions of web.dev, each with its element.
 * @this {{interactions?: Entry[], watcher?: PerformanceObserver}} the isolated world, which remembers
 *
 * @typedef {PerformanceEntry & {
 *   element?: Element, target?: Node, interactionId?: number, value: number, hadRecentInput?: boolean,
 *   sources?: {node: Node | null, currentRect: DOMRect}[], responseStart?: number,
 * }} Entry
 */
function vitals() {
  /** @type {(type: string, later?: (entries: Entry[]) => void) => [Entry[], PerformanceObserver]} */
  const observe = (type, later) => {
    const observer = new PerformanceObserver((list) => later?.(/** @type {Entry[]} */ (list.getEntries())));
    observer.observe(/** @type {PerformanceObserverInit} */ ({ type, buffered: true, durationThreshold: 16 }));
    const entries = /** @type {Entry[]} */ (observer.takeRecords());
    if (!later) observer.disconnect();
    return [entries, observer];
  };

  const paint = observe('largest-contentful-paint')[0].at(-1);

  // Shifts count together while they are under a second apart, for five seconds at most.
  /** @type {Entry[][]} */
  const bursts = [[]];
  for (const shift of observe('layout-shift')[0].filter((entry) => !entry.hadRecentInput)) {
    const burst = bursts[bursts.length - 1];
    const continues = burst.length && shift.startTime - burst[burst.length - 1].startTime < 1000 && shift.startTime - burst[0].startTime < 5000;
    if (continues) burst.push(shift);
    else bursts.push([shift]);
  }
  /** @param {Entry[]} burst */
  const total = (burst) => burst.reduce((sum, shift) => sum + shift.value, 0);
  const worstBurst = bursts.sort((one, other) => total(other) - total(one))[0];
  const worstShift = worstBurst.sort((one, other) => other.value - one.value)[0];

  // The browser keeps only slow interactions by itself, so from the first call on the quick ones are watched too.
  if (!this.watcher) [this.interactions, this.watcher] = observe('event', (entries) => this.interactions?.push(...entries));
  this.interactions?.push(.../** @type {Entry[]} */ (this.watcher.takeRecords()));
  const events = [...(this.interactions ?? []).filter((entry) => entry.interactionId), ...observe('first-input')[0]];
  events.sort((one, other) => other.duration - one.duration);
  const ids = [...new Set(events.map((entry) => entry.interactionId))];
  // One in fifty is let off as an outlier.
  const slowest = events.filter((entry) => entry.interactionId === ids[Math.floor(ids.length / 50)]);

  return [
    { value: paint?.startTime, element: paint?.element },
    { value: total(worstBurst), element: worstShift?.sources?.find((source) => source.node)?.node },
    { value: slowest[0]?.duration, element: slowest.find((entry) => entry.target)?.target },
    { value: observe('paint')[0].find((entry) => entry.name === 'first-contentful-paint')?.startTime },
    { value: observe('navigation')[0][0]?.responseStart },
  ];
}
