// Content that a page adds only once a person has scrolled to its place.
import { pageScroller } from '../world/element/basics.js';
import { askHooks, squeeze } from '../world/element/dom.js';
import { isAdvert } from '../world/read/overlay.js';

const LOADING_WORDS = 'loading|please wait|one moment|fetching|chargement|cargando|carregando|caricamento|wird geladen|lädt|laden|'
  + 'загрузка|読み込み中|加载中';
const LOADING_NOTICE = new RegExp(`^(${LOADING_WORDS})([^.…]{0,30}(\\.\\.\\.|…))?$`, 'i');
const MEDIA = 'img,picture,video,iframe,canvas,a';
/** Each stop costs a frame. */
const MOST_STOPS = 12;
/** A page that grew by less has only moved a little. */
const GROWTH_PX = 100;

/** @param {string} words */
export function saysLoading(words) {
  return words.length < 50 && LOADING_NOTICE.test(words);
}

/** @param {number} delay */
export function tick(delay) {
  return scheduler.postTask(() => {}, { delay });
}

/**
 * Visits the empty places that the page watches, and its end, once. Reports whether it may have asked for more.
 * @param {number} deadline
 */
export async function scrollToLazyContent(deadline) {
  if (globalThis.lazyVisit || window !== top || pageScroller().scrollHeight <= innerHeight) return false;
  const [start, height, stops] = [scrollY, pageScroller().scrollHeight, emptyWatched()];
  const visit = (globalThis.lazyVisit = { height, stops: new Map(), skipped: stops.length, loadsAtEnd: askHooks('reachEnd') });
  for (const el of stops.slice(0, MOST_STOPS)) {
    visit.stops.set(el, depthOf(el));
    el.scrollIntoView({ block: 'center', behavior: 'instant' });
    if (!await Promise.race([observersTold(el), tick(Math.max(deadline - performance.now(), 0))])) break;
    visit.skipped--;
  }
  window.scrollTo({ top: start, behavior: 'instant' });
  return stops.length > 0 || visit.loadsAtEnd;
}

/**
 * Resolves once a frame has been drawn, and the page's observers have heard of it.
 * @param {Element} el
 */
function observersTold(el) {
  return new Promise((resolve) => new IntersectionObserver((_, observer) => {
    observer.disconnect();
    resolve(true);
  }).observe(el));
}

/** Reports whether more scrolling would bring more. */
export function loadsMoreOnScrolling() {
  if (!globalThis.lazyVisit) return false;
  const { height, stops, skipped, loadsAtEnd } = globalThis.lazyVisit;
  const grew = pageScroller().scrollHeight >= height + GROWTH_PX;
  const pushedDown = (/** @type {Element} */ el) => depthOf(el) > (stops.get(el) ?? -Infinity) + GROWTH_PX;
  return (grew && loadsAtEnd) || ((grew || skipped > 0) && emptyWatched().some(pushedDown));
}

/** @param {Element} el */
function depthOf(el) {
  return el.getBoundingClientRect().top + scrollY;
}

/** Returns the elements below the viewport that an IntersectionObserver waits for, and that show nothing yet. */
function emptyWatched() {
  /** @type {Element[]} */
  const watched = [];
  const note = (/** @type {Event} */ event) => watched.push(/** @type {Element} */ (event.composedPath()[0]));
  addEventListener(`${CHANNEL}watched`, note, true);
  askHooks('showWatched');
  removeEventListener(`${CHANNEL}watched`, note, true);
  return watched.filter((el) => {
    if (el.matches(MEDIA) || el.querySelector(MEDIA) || isAdvert(el) || !el.checkVisibility()) return false;
    const text = squeeze(el.textContent);
    const isTitleOnly = text === squeeze(el.querySelector(':scope > :is(h2,h3,h4)')?.textContent);
    return (!text || isTitleOnly || saysLoading(text)) && el.getBoundingClientRect().top >= innerHeight;
  });
}
