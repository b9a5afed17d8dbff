// The document at one instant, for Go to name an element by after both have gone.
import { isRootOrBody } from '../element/basics.js';
import { followChain } from '../locate/chain.js';
import { Collector } from '../read/collect.js';
import { closest, idOf } from '../element/dom.js';
import { forgetLabels } from '../element/names.js';
import { countElements } from '../read/read.js';
import { CONTROL_ROLES } from '../element/roles.js';
import { lastingHandles } from '../locate/unique.js';
import { Reading } from '../read/walk.js';

/** A person waits while the tree is collected, so a larger document goes without. */
const LARGEST_RECORDED = 50_000;

/**
 * Returns the element meant, and the state of its document. Mirrors recorder.documentState.
 * @param {Element} hit
 * @param {boolean} [orAround] whether a control around hit is meant instead
 */
export function documentState(hit, orAround) {
  forgetLabels();
  const items = countElements() > LARGEST_RECORDED ? [] : new Collector(false).collect(new Reading(document.documentElement, 'shown'));
  const controls = new Set(controlIds(items));
  const el = (orAround && closest(hit, (around) => controls.has(idOf(around)))) || hit;
  return { el, state: { tree: JSON.stringify({ c: items }), tag: el.localName, handles: soleHandles(el) } };
}

/**
 * @param {Item[]} items
 * @returns {Generator<number | undefined>}
 */
function* controlIds(items) {
  for (const item of items) {
    if (typeof item === 'string') continue;
    if (item.r === 'clickable' || CONTROL_ROLES.has(item.r ?? '')) yield item.i;
    yield* controlIds(item.c ?? []);
  }
}

/**
 * Returns those of el's lasting handles that fit nothing else on show.
 * @param {Element} el
 */
function soleHandles(el) {
  if (isRootOrBody(el)) return {};
  const { testId = '', text = '', selectors = [] } = lastingHandles(idOf(el));
  /** @param {ChainStep} step */
  const fitsOne = (step) => followChain([step, { kind: 'visible', visible: true }], 0, {}, 0).ids?.length === 1;
  return {
    testId: testId && fitsOne({ kind: 'attribute', name: 'data-testid', pattern: { text: testId, exact: true } }) ? testId : '',
    text: text && fitsOne({ kind: 'text', pattern: { text, exact: true } }) ? text : '',
    selectors: selectors.filter((selector) => fitsOne({ kind: 'selector', selector })),
  };
}
