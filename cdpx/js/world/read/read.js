// Decides how much of the last collected tree still holds, and collects the rest.
//
// A MutationObserver misses form values, popovers, hover and stylesheet edits.
// So fields are compared by value, and Go reports whether Chrome has restyled
// anything since the last reading.
import { areSame, isAnimating } from '../element/basics.js';
import { Collector } from './collect.js';
import { beginHostSearch, countUnprobedHosts } from '../element/hosts.js';
import { HTMLWriter } from './html.js';
import { rememberListeners } from '../element/listeners.js';
import { forgetLabels } from '../element/names.js';
import { StateWatch } from './restyle.js';
import { hasNewValue, mirrorsValue, revalue } from './revalue.js';
import { scrollRoom } from '../element/scrollers.js';
import { editionOf, sheetsOf, unreadIn } from '../element/sheets.js';
import { Skim } from './skim.js';
import { Stale } from './stale.js';
import { fieldFingerprint, isSecret } from '../element/states.js';
import { Reading } from './walk.js';

/** Chrome's tree has a node for each line of text, so few elements can still make a large one. */
const LONGEST_SMALL_TREE = 500_000;
const LONGEST_TITLE = 1000;
/** A page with fewer elements is read whole in about the time of a skim. */
const SMALLEST_SKIMMED = 2400;
/** Chrome's history tells a page of a visit with no event, and a while after it. */
const VISIT_DELAY_MS = 1000;
const EVERY_MUTATION = { subtree: true, childList: true, attributes: true, characterData: true };
/** What skiff can emulate, and a person can change in the system's settings. */
const MEDIA_QUERIES = ['print', '(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(forced-colors)', '(hover)'];

/**
 * @typedef {object} KeptReading
 * @property {Reading} reading
 * @property {Collector} collector
 * @property {Item[]} items
 * @property {string} json of those; empty while it is out of date
 * @property {unknown[]} setting what every element's look depends on
 * @property {string} fingerprint of the states that change with no mutation
 * @property {StateWatch | null} states null on a small page, which is collected anew at any doubt
 */

/** @type {KeptReading | null} */
let lastReading = null;
/** Stands in for it, within one call, while it is out of date. @type {Reading | null} */
let interimReading = null;
let mutated = true;
/** Whether something happened that restyles a page without changing its rules. */
let sawRestyleEvent = false;
/** Until when a change of address may still restyle the links to it, as visited. */
let visitingUntil = 0;

let stale = new Stale();

const mutations = new MutationObserver(noteMutations);

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const record of records) {
    mutated = true;
    if (!mirrorsValue(record)) stale.note(record);
    stale.all ||= !lastReading?.states;
    if (stale.all) return mutations.disconnect(); // a busy page should not pay for more
  }
}

/**
 * Go calls this after a glance whose result it drops, so the next reading sends its tree whatever that holds.
 * @param {number[]} kinds
 * @param {Node[]} nodes
 */
export function noteListeners(kinds, ...nodes) {
  rememberListeners(kinds, nodes);
  // Some are in frames, whose other nodes must not be touched from here: see naturalize.
  for (const node of [document.documentElement, ...nodes]) {
    if (node instanceof Element && node.ownerDocument === document) stale.addShallow(node);
  }
  if (lastReading) Object.assign(lastReading, { items: [], json: '' });
}

for (const type of ['pointerover', 'pointerdown', 'focusin', 'focusout', 'scroll', 'hashchange', 'transitionend', 'animationend']) {
  addEventListener(type, () => { sawRestyleEvent = true; }, { capture: true, passive: true });
}

globalThis.navigation?.addEventListener('currententrychange', () => {
  visitingUntil = performance.now() + VISIT_DELAY_MS;
  sawRestyleEvent = true;
});

function markRead() {
  mutated = false;
  sawRestyleEvent = performance.now() < visitingUntil;
}

document.addEventListener('load', ({ target }) => {
  if (target instanceof HTMLIFrameElement) mutated = stale.all = true;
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

/** @param {ConstructorParameters<typeof Reading>[2]} [shortcut] */
function readDocument(shortcut) {
  return new Reading(document.documentElement ?? document.createElement('html'), 'shown', shortcut);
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

/** Returns the addresses of the style sheets that Go should lend. */
export function unreadSheets() {
  return [...new Set(knownRoots().flatMap(sheetsOf).flatMap(unreadIn))];
}

/** Has the result of read for a page that has at most been typed in. Mirrors read.glance. */
export function glance() {
  noteMutations(mutations.takeRecords());
  const news = lastReading && !stale.shallow.size && bringUpToDate(lastReading, false);
  return { result: news ? { ...titleAndBase(), ...news } : null, unreadSheets: unreadSheets() };
}

/**
 * Returns the document's tree as JSON, or no tree if the last one still holds. Mirrors read.readResult.
 * @param {{restyled: boolean, force: boolean, smallPage: number, mostElements: number, mostChars: number, skim: number}} request
 */
export function read({ restyled, force, smallPage, mostElements, mostChars, skim }) {
  const about = titleAndBase();
  noteMutations(mutations.takeRecords());
  const news = !force && lastReading && bringUpToDate(lastReading, restyled);
  if (news) return { ...about, ...news };
  forgetLabels();
  const mayHaveNewHosts = beginHostSearch();
  // Elements in shadow roots are counted only by a reading.
  const elements = Math.max(lastReading?.reading.sight.seen.length ?? 0, countElements());
  if (elements > mostElements) return { tooLarge: true };
  if (skim && elements >= SMALLEST_SKIMMED) {
    const tree = skimmedTree(new Skim(skim, elements));
    if (tree && countUnprobedHosts()) return { hostsFirst: true };
    if (tree) skiffAhead(JSON.stringify({ ...about, tree }));
    beginHostSearch();
  }
  const small = elements <= smallPage;
  const earlier = force || small || stale.all || mayHaveNewHosts ? null : lastReading;
  const [reading, collector] = [readDocument({ earlier: earlier?.reading, stale }), new Collector(small)];
  const items = collector.collect(reading);
  const json = JSON.stringify({ c: items });
  stale.all = true; // the last reading's parts may have been altered, and this one may not be kept
  if (json.length > mostChars) return { tooLarge: true };
  // On a small page, Go asks Chrome again about what only Chrome can see.
  const same = !force && lastReading && json === jsonOf(lastReading) && !json.includes('"q":true');
  const keptStates = earlier && areSame(earlier.reading.roots, reading.roots) ? earlier.states : null;
  const states = small ? null : keptStates ?? new StateWatch(reading.roots);
  const [setting, fingerprint] = [settingOfPage(reading), fingerprintOf(reading, collector)];
  lastReading = { reading, collector, items, json, states, setting, fingerprint };
  mutations.disconnect();
  observeAll(mutations);
  markRead();
  stale = new Stale();
  const quickForChrome = small && reading.sight.seen.length <= smallPage && json.length <= LONGEST_SMALL_TREE;
  return { ...about, tree: same ? undefined : json, small: quickForChrome, hosts: countUnprobedHosts() };
}

/**
 * Returns the tree that skim leaves of the document, or '' if that will not do.
 * @param {Skim} skim
 */
function skimmedTree(skim) {
  const reading = readDocument({ skim });
  return skim.isSound() ? JSON.stringify({ c: new Collector(false).collect(reading) }) : '';
}

/** @param {KeptReading} kept */
function jsonOf(kept) {
  return (kept.json ||= JSON.stringify({ c: kept.items }));
}

/**
 * Puts typed values into the last reading, and returns what Go lacks of it. If more has changed, it leaves that in stale and returns null.
 * @param {KeptReading} last
 * @param {boolean} restyled
 * @returns {{tree?: string, typed?: Typed[]} | null}
 */
function bringUpToDate(last, restyled) {
  const { reading, collector, states } = last;
  stale.all ||= !areSame(last.setting, settingOfPage(reading));
  if (stale.all) return null;
  const fields = collector.nodes.fields.filter(hasNewValue);
  const reshaped = stale.shallow.size > 0 || last.fingerprint !== fingerprintOf(reading, collector);
  if (!reshaped && !fields.length && !mutated && !restyled) return {};
  // Hover, focus and animation restyle a large page all the time. They matter
  // when they show or hide something, which is far cheaper to check than to collect.
  const explained = reshaped || fields.length > 0 || (!mutated && (sawRestyleEvent || isAnimating(document)));
  const reach = explained && states?.takeRestyled(stale.mutations > 0);
  stale.all = !reach;
  for (const el of reach ? [...reach.rewritten, ...reading.sight.takeAltered(reach.anyMayShow)] : []) stale.addWhole(el);
  if (stale.all || reshaped || stale.shallow.size > 0) return null;
  if (fields.length) last.json = '';
  if (!fields.every(revalue)) {
    last.items = []; // Go has not seen the values put in so far, so it must be sent the next tree
    return null;
  }
  markRead();
  // Go masks a new secret throughout the tree, and asks Chrome about a doubtful node, as it decodes them.
  if (fields.some(({ el, node }) => node.q || isSecret(el))) return { tree: jsonOf(last) };
  return { typed: fields.map(({ node: { i, s } }) => ({ i, s })) };
}

/** @param {Reading} reading */
function settingOfPage({ roots, revealsOnScroll }) {
  const sheets = roots.flatMap(sheetsOf).flatMap((sheet) => [sheet, sheet.disabled || editionOf(sheet)]);
  const media = MEDIA_QUERIES.map((query) => matchMedia(query).matches);
  return [innerWidth, innerHeight, devicePixelRatio, revealsOnScroll && scrollY, ...media, ...sheets];
}

/**
 * @param {Reading} reading
 * @param {Collector} collector
 */
function fingerprintOf({ scrollers }, { nodes }) {
  const focus = document.activeElement?.getAttribute('aria-activedescendant');
  return [focus, ...scrollers.map(scrollRoom), ...nodes.fields.map(({ el }) => fieldFingerprint(el))].join('\n');
}
