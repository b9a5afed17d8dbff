// Waits for the page's scripts to render it, then reads it.
import { askHooks, rememberClosedRoot, shadowOf } from '../world/element/dom.js';
import { HTMLWriter } from '../world/read/html.js';
import { Reading } from '../world/read/walk.js';
import { saysLoading, scrollToLazyContent, tick } from './lazy.js';
import { linksIn } from './links.js';
import { omissionsFrom } from './omitted.js';

/** With less text than this outside its links, a page may be a shell. */
const THIN_TEXT = 400;
/** How long a blank page gets for work that no hook sees, such as a socket's or a worker's. */
const BLANK_PATIENCE_MS = 3000;
/** Go then looks at the page's requests, and asks again. */
const LONGEST_WAIT_MS = 250;
/** As short as a timer gets. */
const TICK_MS = 4;
const SCRIPTS = 'script:not([type*=json i])';

/**
 * @typedef {object} CaptureOptions
 * @property {number} restMs how long to wait in any case for what is about to happen
 * @property {number} contentMs how long to wait if there is little to show
 * @property {number} maxMarkup
 * @property {boolean} rootsGiven
 * @property {boolean} links
 */

/** Unlike a timer, this also works where a sandbox forbids the page's scripts. */
function yieldToPage() {
  return Promise.race([scheduler.postTask(() => {}, { priority: 'background' }), tick(LONGEST_WAIT_MS)]);
}

/** @param {number} atMostMs */
async function nextMutation(atMostMs) {
  /** @type {PromiseWithResolvers<unknown>} */
  const { promise, resolve } = Promise.withResolvers();
  const observer = new MutationObserver(resolve);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'hidden'] });
  await Promise.race([promise, tick(atMostMs)]);
  observer.disconnect();
}

/** @param {number} deadline */
async function timersEnded(deadline) {
  await yieldToPage();
  askHooks('soon');
  await yieldToPage();
  while (performance.now() < deadline && askHooks('soon')) await tick(TICK_MS);
}

/** Reports whether the page is about to replace itself. */
function refreshesSoon() {
  const content = document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '';
  return /^\s*[0-5](\.\d*)?\s*[;,]\s*\S/.test(content);
}

/**
 * Mirrors render.capture.
 * @param {CaptureOptions} options
 * @param {ShadowRoot[]} closedRoots
 */
export async function capture(options, ...closedRoots) {
  closedRoots.forEach(rememberClosedRoot);
  const rested = options.rootsGiven ? 0 : performance.now() + options.restMs;
  const scripted = document.querySelector(SCRIPTS) !== null;
  await timersEnded(rested);
  if (scripted && await scrollToLazyContent(rested)) await timersEnded(rested);

  const reading = new Reading(document.documentElement ?? document.createElement('html'), 'unfolded');
  const writer = new HTMLWriter(options.maxMarkup);
  const html = window === top ? writer.document(reading.top) : writer.fragment(reading.top);
  if (writer.overflowed) return { tooLarge: true };
  const page = survey(reading.top, writer.overlays);
  if (!options.rootsGiven && (page.mayHideRoots || askHooks('closedRoots'))) return { needsRoots: true };
  globalThis.lastCapture = { reading, frames: writer.frames, overlays: writer.overlays };

  const thin = page.prose < THIN_TEXT || page.placeholder && page.prose < 3 * THIN_TEXT;
  const young = performance.now() < BLANK_PATIENCE_MS + parsedAt();
  const unrendered = scripted && young && (page.placeholder || (page.text === 0 && writer.frames.length === 0));
  const promised = (askHooks('later') || askHooks('soon')) && (page.placeholder || young);
  const changing = thin ? unrendered || promised || refreshesSoon() : page.placeholder && promised;
  if (changing) await nextMutation(Math.max(Math.min(LONGEST_WAIT_MS, thin ? options.contentMs : options.restMs), 0));
  return {
    html, url: document.URL, baseUrl: document.baseURI, thin, changing, parsing: document.readyState === 'loading',
    frames: writer.frames.map(startFrame), omitted: omissionsFrom(reading), links: options.links ? linksIn(reading.roots) : [],
  };
}

/**
 * Mirrors render.shownFrame. A lazy frame of the page's own is made to load; another site's is only named.
 * @param {Element} el
 */
function startFrame(el) {
  const { src, loading, title } = /** @type {HTMLIFrameElement} */ (el);
  const own = URL.parse(src)?.origin === location.origin;
  if (loading === 'lazy' && own) el.setAttribute('loading', 'eager');
  return { url: el.hasAttribute('srcdoc') ? '' : src, title, lazy: loading === 'lazy' && !own };
}

/**
 * Says how much a page shows, and whether there is a sign of more.
 * @param {Part} top
 * @param {Map<Element, string>} overlays
 */
function survey(top, overlays) {
  const placeholder = document.querySelector('[aria-busy=true]')?.checkVisibility() ?? false;
  const page = { text: 0, prose: 0, placeholder, mayHideRoots: false };
  /** @type {(part: Part, linked: boolean) => void} */
  const visit = ({ el, tag, children }, linked) => {
    page.mayHideRoots ||= tag.includes('-') && !el.firstChild && !shadowOf(el) && el.clientHeight > 40;
    for (const child of children) {
      if (typeof child === 'string') {
        const words = child.trim();
        page.text += words.length;
        page.prose += linked ? 0 : words.length;
        page.placeholder ||= saysLoading(words);
      } else if (overlays.get(child.el) !== 'consent') {
        visit(child, linked || child.tag === 'a' || child.tag === 'nav' || child.tag === 'footer');
      }
    }
  };
  visit(top, false);
  return page;
}

function parsedAt() {
  const [timing] = performance.getEntriesByType('navigation');
  return timing instanceof PerformanceNavigationTiming ? timing.domContentLoadedEventEnd : 0;
}
