// Closed shadow roots and ElementInternals are invisible to scripts. This picks the
// elements that may have either, for Go to ask CDP about.
import { askHooks, rememberClosedRoot, shadowOf } from './dom.js';
import { wordSet } from './roles.js';

const BUILT_IN_HOSTS = wordSet('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');

/** @type {WeakSet<Element>} */
let probed = new WeakSet();
/** @type {Element[]} */
let unprobed = [];
let pageUsesClosedRoots = false;

/** @type {Map<string, boolean>} */
const internalsByTag = new Map();

/** @param {string} tag of a custom element */
export function hasInternals(tag) {
  if (!internalsByTag.has(tag)) internalsByTag.set(tag, askHooks(`internals ${tag}`) || askHooks('cameLate'));
  return internalsByTag.get(tag) ?? false;
}

/** Reports whether the page has added a closed root, which may be on any element. */
export function beginHostSearch() {
  internalsByTag.clear();
  unprobed = [];
  if (!askHooks('closedRoot')) return false;
  probed = new WeakSet();
  return (pageUsesClosedRoots = true);
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {boolean} small whether the page is small enough to ask about every element
 */
export function considerHost(el, tag, small) {
  const custom = tag.includes('-');
  if ((!custom && !BUILT_IN_HOSTS.has(tag)) || probed.has(el) || shadowOf(el)) return;
  // An element with no children that still has a height gets it from somewhere.
  if (custom || small || pageUsesClosedRoots || (!el.firstChild && el.clientHeight > 0)) unprobed.push(el);
}

export function countUnprobedHosts() {
  return unprobed.length;
}

export function takeUnprobedHosts() {
  for (const el of unprobed) probed.add(el);
  return unprobed.splice(0);
}

/** @param {ShadowRoot[]} roots */
export function adoptClosedRoots(...roots) {
  roots.forEach(rememberClosedRoot);
}
