// The Core Web Vitals of this document, as web.dev defines them, each with what lies behind it.
import { nextFrame } from '../world/act/activity.js';
import { idOf } from '../world/element/dom.js';
import { entriesOf, interactionsUnwatched, overflowedTypes, SLOW_INPUT_MS } from './entries.js';
import { layoutShift } from './shifts.js';

/** Of this many interactions, the slowest one does not count. */
const INTERACTIONS_PER_OUTLIER = 50;
/** An entry is made only once its frame has reached the screen, which is a few frames after the script's part. */
const FRAMES_TO_SCREEN = 4;

/** Mirrors vitals.timings. */
export async function measureVitals() {
  // An image that has loaded is painted only once it is decoded.
  await Promise.allSettled([...document.images].filter(isLoadedInView).map((image) => image.decode()));
  for (let i = 0; i < FRAMES_TO_SCREEN; i++) await nextFrame();
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return {
    ttfb: navigation?.responseStart ? firstByte(navigation) : null,
    lcp: largestPaint(navigation?.responseStart ?? 0),
    cls: layoutShift(),
    inp: slowestInteraction(),
    frames: entriesOf('long-animation-frame').filter(({ blockingDuration }) => blockingDuration > 0).map(longFrame),
    overflowed: overflowedTypes(),
  };
}

/** @param {HTMLImageElement} image */
function isLoadedInView(image) {
  const { top, bottom } = image.getBoundingClientRect();
  return image.complete && bottom > 0 && top < innerHeight && document.visibilityState === 'visible';
}

/**
 * Returns a figure with the name and length of its longest phase.
 * @param {number} ms
 * @param {Record<string, number>} phases
 */
function phased(ms, phases) {
  const [[phase, phaseMs]] = Object.entries(phases).sort((a, b) => b[1] - a[1]);
  return { ms, phase, phaseMs };
}

/** @param {Node | null} node */
function idIfPresent(node) {
  return node?.isConnected ? idOf(node) : 0;
}

/** @param {PerformanceNavigationTiming} navigation */
function firstByte({ fetchStart, domainLookupStart, connectStart, connectEnd, requestStart, responseStart }) {
  return phased(responseStart, {
    'redirects or leaving the last page': fetchStart,
    'the cache or a service worker': domainLookupStart - fetchStart + requestStart - connectEnd,
    'looking up the host': connectStart - domainLookupStart,
    connecting: connectEnd - connectStart,
    'waiting for the server': responseStart - requestStart,
  });
}

/** @param {number} ttfb */
function largestPaint(ttfb) {
  const paint = entriesOf('largest-contentful-paint').at(-1);
  if (!paint) return null;
  const resources = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
  const picture = resources.find(({ name }) => name === paint.url);
  const asked = Math.max(ttfb, picture ? picture.requestStart || picture.startTime : 0);
  const loaded = Math.min(paint.startTime, Math.max(asked, picture?.responseEnd ?? 0));
  const [blocker] = resources.filter(({ renderBlockingStatus, responseEnd }) => renderBlockingStatus === 'blocking' && responseEnd > loaded)
    .sort((a, b) => b.responseEnd - a.responseEnd);
  const unblocked = Math.min(paint.startTime, blocker?.responseEnd ?? loaded);
  const figure = phased(paint.startTime, {
    'the first byte': ttfb, 'before the image was asked for': asked - ttfb, 'loading the image': loaded - asked,
    'a file that blocks rendering': unblocked - loaded, 'scripts and rendering': paint.startTime - unblocked,
  });
  return { ...figure, id: idIfPresent(paint.element), url: figure.phase === 'a file that blocks rendering' ? blocker.name : picture?.name };
}

function slowestInteraction() {
  const events = [...entriesOf('first-input'), ...entriesOf('event')].filter(({ interactionId }) => interactionId);
  const longest = (/** @type {InputEntry[]} */ group) => Math.max(...group.map(({ duration }) => duration));
  const interactions = [...Map.groupBy(events, ({ interactionId }) => interactionId).values()].sort((a, b) => longest(b) - longest(a));
  const group = interactions[Math.min(interactions.length - 1, Math.floor(performance.interactionCount / INTERACTIONS_PER_OUTLIER))];
  if (!group) return null;
  const ms = longest(group);
  const { startTime } = group.filter(({ duration }) => duration === ms)[0];
  const handled = group.filter(({ processingEnd }) => processingEnd >= startTime && processingEnd <= startTime + ms + 8);
  const begun = Math.min(startTime + ms, ...handled.map(({ processingStart }) => processingStart));
  const ended = Math.min(startTime + ms, Math.max(begun, ...handled.map(({ processingEnd }) => processingEnd)));
  return {
    ...phased(ms, { 'waiting for other work': begun - startTime, 'its listeners': ended - begun, rendering: startTime + ms - ended }),
    start: startTime,
    input: group[0].name.startsWith('key') ? 'key' : 'pointer',
    id: idIfPresent(group.find(({ target }) => target)?.target ?? null),
    under: interactionsUnwatched > 1 && ms < SLOW_INPUT_MS ? SLOW_INPUT_MS : 0,
  };
}

/** @param {FrameEntry} frame */
function longFrame({ startTime, duration, renderStart, scripts }) {
  const [script] = scripts.toSorted((a, b) => b.duration - a.duration);
  const scripted = scripts.reduce((sum, each) => sum + each.duration, 0);
  const rendering = renderStart ? startTime + duration - renderStart : 0;
  return {
    start: startTime, ms: duration, rendering: rendering > scripted && 2 * rendering > duration,
    invoker: script?.invoker, url: script?.sourceURL, offset: script?.sourceCharPosition,
  };
}
