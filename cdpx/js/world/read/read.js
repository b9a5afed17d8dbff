// Decides whether the last collected tree still holds, and collects a new one if not.
//
// A MutationObserver misses form values, popovers, hover and stylesheet edits.
// So fields are compared by value, and Go reports whether Chrome has restyled
// anything since the last reading.
import { isAnimating } from '../element/basics.js';
import { Collector } from './collect.js';
import { beginHostSearch, countUnprobedHosts } from '../element/hosts.js';
import { HTMLWriter } from './html.js';
import { InkCheck } from '../element/ink.js';
import { forgetLabels } from '../element/names.js';
import { Restyled, StateWatch } from './restyle.js';
import { mirrorsValue, retext, retextedBy, revalue } from './retext.js';
import { scrollRoom } from '../element/scrollers.js';
import { Skim } from './skim.js';
import { fieldFingerprint, isSecret } from '../element/states.js';
import { concealmentOf, SEEN } from '../element/visibility.js';
import { Reading } from './walk.js';

/** Chrome's tree has a node for each line of text, so few elements can still make a large one. */
const LONGEST_SMALL_TREE = 500_000;
const LONGEST_TITLE = 1000;
/** A page with fewer elements is read whole in about the time of a skim. */
const SMALLEST_SKIMMED = 2400;
const MOST_RETEXTED = 20;
const EVERY_MUTATION = { subtree: true, childList: true, attributes: true, characterData: true };
/** What skiff can emulate, and a person can change in the system's settings. */
const MEDIA_QUERIES = ['print', '(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(forced-colors)', '(hover)'];

/**
 * @typedef {object} KeptReading
 * @property {Reading} reading
 * @property {Collector} collector
 * @property {Item[]} items
 * @property {string} json of those; empty while it is out of date
 * @property {string} fingerprint
 * @property {StateWatch | null} states null on a small page, which is collected anew at any doubt
 */

/** @type {KeptReading | null} */
let lastReading = null;
/** Stands in for it, within one call, while it is out of date. @type {Reading | null} */
let interimReading = null;
let mutated = true;
/** Whether something happened that restyles a page without changing its rules. */
let sawRestyleEvent = false;

/** The elements whose text changed, or null once anything more has. @type {Set<Element> | null} */
let retexted = null;

const mutations = new MutationObserver(noteMutations);

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const record of records) {
    mutated = true;
    if (mirrorsValue(record)) continue;
    const el = retextedBy(record);
    if (el && retexted && retexted.add(el).size <= MOST_RETEXTED) continue;
    retexted = null;
    mutations.disconnect(); // a busy page should not pay for more
    return;
  }
}

for (const type of ['pointerover', 'pointerdown', 'focusin', 'focusout', 'scroll', 'hashchange', 'transitionend', 'animationend']) {
  addEventListener(type, () => { sawRestyleEvent = true; }, { capture: true, passive: true });
}

document.addEventListener('load', ({ target }) => {
  if (target instanceof HTMLIFrameElement) [mutated, retexted] = [true, null];
}, true);

/**
 * Observes the document and every shadow root that the last reading found.
 * @param {MutationObserver} observer
 */
export function observeAll(observer) {
  for (const root of knownRoots()) observer.observe(root, EVERY_MUTATION);
}

export function knownRoots() {
  return lastReading?.reading.roots ?? [document];
}

/** @param {Skim} [skim] */
function readDocument(skim) {
  return new Reading(document.documentElement ?? document.createElement('html'), 'shown', skim);
}

/** Returns the reading that the outline was made from, or a new one if the page has changed since. */
export function currentReading() {
  if (interimReading) return interimReading;
  noteMutations(mutations.takeRecords());
  queueMicrotask(() => { interimReading = null; });
  return (interimReading = lastReading && !mutated ? lastReading.reading : readDocument());
}

/**
 * Returns the reading as HTML, or '' if that is longer than limit.
 * @param {number} limit
 */
export function readingAsHTML(limit) {
  const writer = new HTMLWriter(limit);
  const html = writer.document(currentReading().top);
  return writer.overflowed ? '' : html;
}

export function hasMutated() {
  return mutated;
}

export function countElements() {
  return document.getElementsByTagName('*').length;
}

export function documentTitle() {
  return document.title.slice(0, LONGEST_TITLE);
}

/** Makes Chrome apply pending style changes, so that its count of them is current. */
export function flushStyle() {
  return document.documentElement?.getBoundingClientRect().width;
}

function titleAndBase() {
  return { title: documentTitle(), base: document.baseURI };
}

/** Is read for a page that has at most been typed in or had a text changed. For any other, it returns null. */
export function glance() {
  const news = lastReading && bringUpToDate(lastReading, false);
  return news && { ...titleAndBase(), ...news };
}

/**
 * Returns the document's tree as JSON, or no tree if the last one still holds. Mirrors read.readResult.
 * @param {{restyled: boolean, force: boolean, smallPage: number, mostElements: number, mostChars: number, skim: number}} request
 */
export function read({ restyled, force, smallPage, mostElements, mostChars, skim }) {
  const about = titleAndBase();
  const news = !force && lastReading && bringUpToDate(lastReading, restyled);
  if (news) return { ...about, ...news };
  forgetLabels();
  beginHostSearch();
  // Elements in shadow roots are counted only by a reading.
  const elements = Math.max(lastReading?.reading.seen.length ?? 0, countElements());
  if (elements > mostElements) return { tooLarge: true };
  if (skim && elements >= SMALLEST_SKIMMED) {
    const tree = skimmedTree(new Skim(skim, elements));
    if (tree && countUnprobedHosts()) return { hostsFirst: true };
    if (tree) skiffAhead(JSON.stringify({ ...about, tree }));
    beginHostSearch();
  }
  const small = elements <= smallPage;
  const [reading, collector] = [readDocument(), new Collector(small)];
  const items = collector.collect(reading);
  const json = JSON.stringify({ c: items });
  if (json.length > mostChars) return { tooLarge: true };
  // On a small page, Go asks Chrome again about what only Chrome can see.
  const same = !force && lastReading && json === jsonOf(lastReading) && !json.includes('"q":true');
  const states = small ? null : new StateWatch(reading.roots);
  lastReading = { reading, collector, items, json, fingerprint: fingerprintOf(reading, collector), states };
  mutations.disconnect();
  observeAll(mutations);
  mutated = sawRestyleEvent = false;
  retexted = new Set();
  const quickForChrome = small && reading.seen.length <= smallPage && json.length <= LONGEST_SMALL_TREE;
  return { ...about, tree: same ? undefined : json, small: quickForChrome, hosts: countUnprobedHosts() };
}

/**
 * Returns the tree that skim leaves of the document, or '' if that will not do.
 * @param {Skim} skim
 */
function skimmedTree(skim) {
  const reading = readDocument(skim);
  return skim.isSound() ? JSON.stringify({ c: new Collector(false).collect(reading) }) : '';
}

/** @param {KeptReading} kept */
function jsonOf(kept) {
  return (kept.json ||= JSON.stringify({ c: kept.items }));
}

/**
 * Puts new plain texts and typed values into the last reading, and returns what Go lacks of it. Returns null if more has changed.
 * @param {KeptReading} last
 * @param {boolean} restyled
 * @returns {{tree?: string, typed?: Typed[]} | null}
 */
function bringUpToDate(last, restyled) {
  const { reading, collector, fingerprint, states } = last;
  noteMutations(mutations.takeRecords());
  if (!retexted || fingerprint !== fingerprintOf(reading, collector)) return null;
  const [texts, fields] = [[...retexted], collector.nodes.fields.filter(hasNewValue)];
  const edited = texts.length + fields.length > 0;
  if (!edited && !mutated && !restyled) return {};
  // Hover, focus and animation restyle a large page all the time. They matter
  // when they show or hide something, which is far cheaper to check than to collect.
  const explained = edited || (!mutated && (sawRestyleEvent || isAnimating(document)));
  if (!states || !explained) return null;
  if (edited) last.json = '';
  const patched = texts.every((el) => retext(el, collector.plainBlocks.get(el))) && fields.every(revalue);
  if (!patched || !looksTheSame(reading, states.takeRestyled())) {
    if (edited) last.items = []; // Go has not seen these edits, so it must be sent the next tree
    retexted = null;
    return null;
  }
  retexted.clear();
  mutated = sawRestyleEvent = false;
  // Go masks a new secret throughout the tree, and asks Chrome about a doubtful node, as it decodes them.
  if (texts.length || fields.some(({ el, node }) => node.q || isSecret(el))) return { tree: jsonOf(last) };
  return { typed: fields.map(({ node: { i, s } }) => ({ i, s })) };
}

/** @param {DescribedField} field */
function hasNewValue({ el, value }) {
  return el.value !== value;
}

/**
 * @param {Reading} reading
 * @param {number} extent one of Restyled
 */
function looksTheSame({ seen, unseen, boxes, ink }, extent) {
  if (extent === Restyled.anything) return false;
  const inkNow = new InkCheck();
  return (extent === Restyled.layout || seen.every((el) => el.checkVisibility(SEEN)))
    && !unseen.some((el) => el.checkVisibility(SEEN))
    && !ink.illegible.some((el) => inkNow.shows(el, getComputedStyle(el)))
    && [...boxes].every(([el, concealment]) => {
      const { position, overflow } = getComputedStyle(el);
      return concealmentOf(el, position, overflow) === concealment;
    });
}

/**
 * @param {Reading} reading
 * @param {Collector} collector
 */
function fingerprintOf({ roots, scrollers, revealsOnScroll }, { nodes }) {
  const sheets = roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  const focus = document.activeElement?.getAttribute('aria-activedescendant');
  const parts = [...sheets.map(ruleCount), ...scrollers.map(scrollRoom), ...nodes.fields.map(({ el }) => fieldFingerprint(el))];
  const media = MEDIA_QUERIES.map((query) => matchMedia(query).matches);
  return [innerWidth, innerHeight, devicePixelRatio, media, revealsOnScroll && scrollY, focus, ...parts].join('\n');
}

/** @param {CSSStyleSheet} sheet */
function ruleCount(sheet) {
  if (sheet.disabled) return 0;
  // The rules of another origin's sheet can be neither read nor edited.
  if (sheet.href && !sheet.href.startsWith(`${location.origin}/`)) return 1;
  try {
    return sheet.cssRules.length;
  } catch {
    return 1;
  }
}
