// The browser's own record of how the document loaded and answered. It keeps that record
// unasked, so nothing runs here until the first call. From then on, this keeps a fuller one.

/** Unasked, the browser keeps only input that took this long to answer, and only so many entries of each kind. */
export const SLOW_INPUT_MS = 104;
const KEPT_BY_BROWSER = {
  'largest-contentful-paint': 150, 'layout-shift': 150, 'first-input': Infinity, event: 150, 'long-animation-frame': 200,
};
const MOST_ENTRIES = 5000;

/** @typedef {keyof typeof KEPT_BY_BROWSER} EntryType */

class EntryLog {
  /** @type {PerformanceEntry[]} */ #entries = [];
  #observer = new PerformanceObserver((list) => this.#add(list.getEntries()));

  /** @param {EntryType} type */
  constructor(type) {
    this.#observer.observe(/** @type {PerformanceObserverInit} */ ({ type, buffered: true, durationThreshold: 16 }));
    this.overflowed = this.entries().length >= KEPT_BY_BROWSER[type];
  }

  /** @param {PerformanceEntry[]} entries */
  #add(entries) {
    this.overflowed ||= this.#entries.length >= MOST_ENTRIES;
    if (this.#entries.length < MOST_ENTRIES) this.#entries.push(...entries);
  }

  entries() {
    this.#add(this.#observer.takeRecords());
    return this.#entries;
  }
}

const entryLogs = new Map(Object.keys(KEPT_BY_BROWSER).map((type) => [type, new EntryLog(/** @type {EntryType} */ (type))]));

/** The interactions so far, of which the quick ones left no entry. */
export const interactionsUnwatched = performance.interactionCount;

/**
 * @template {EntryType} Type
 * @param {Type} type
 */
export function entriesOf(type) {
  return /** @type {EntryByType[Type][]} */ (entryLogs.get(type)?.entries() ?? []);
}

/** Returns the kinds of entry of which some were lost. */
export function overflowedTypes() {
  return [...entryLogs].filter(([, log]) => log.overflowed).map(([type]) => type);
}
