// Scrolling an element to where a click can reach it.
import { mayScrollDown, viewportBox } from '../element/basics.js';
import { closest, imageOf, rectsOf } from '../element/dom.js';
import { selfScrolledBoxes } from '../element/editors.js';

/** Further places to try, for a gap between sticky bars: viewport heights from where the element is. */
const NUDGES = [-0.15, 0.15, -0.3, 0.3, -0.42, 0.42];

/**
 * @param {Node | Range} node
 * @param {ScrollLogicalPosition} block
 */
export function bringIntoView(node, block) {
  const el = node instanceof HTMLAreaElement ? imageOf(node) : closest(startOf(node), (up) => up.getClientRects().length > 0);
  const kept = (el ? selfScrolledBoxes(el) : []).map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  el?.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
  for (const { box, top, left } of kept) box.scrollTo({ top, left, behavior: 'instant' });
  const [rect] = rectsOf(node);
  if (!el || el === node || !rect) return;
  // Bare text has no scrollIntoView, and the element around it may be far larger than the view.
  const sideways = closest(el, (up) => up.scrollWidth > up.clientWidth && /auto|scroll/.test(getComputedStyle(up).overflowX));
  const { left, width } = sideways?.getBoundingClientRect() ?? viewportBox();
  if (rect.right < left || rect.left > left + width - 4) {
    (sideways ?? window).scrollBy({ left: rect.left - left - width / 2, behavior: 'instant' });
  }
  const scroller = closest(el, (up) => up !== document.body && up.scrollHeight > up.clientHeight && mayScrollDown(up));
  const view = scroller?.getBoundingClientRect() ?? viewportBox();
  if (rect.top >= view.top && rect.top <= view.bottom - 4) return;
  (scroller ?? window).scrollBy({ top: rect.top - view.top - view.height / 2, behavior: 'instant' });
}

/**
 * Scrolls node up and down until reachable finds points. If it never does, the scrolling is undone.
 * @param {Node} node
 * @param {() => Point[]} reachable
 */
export function nudging(node, reachable) {
  /** @type {Map<Element, number>} */
  const rest = new Map();
  closest(node, (up) => {
    if (up.scrollHeight > up.clientHeight && (up === document.scrollingElement || mayScrollDown(up))) rest.set(up, up.scrollTop);
    return false;
  });
  for (const nudge of rest.size ? [...NUDGES, 0] : []) {
    let left = nudge * innerHeight;
    for (const [scroller, top] of rest) {
      scroller.scrollTo({ top: top + left, behavior: 'instant' });
      left -= scroller.scrollTop - top;
    }
    const points = reachable();
    if (points.length) return points;
  }
  return [];
}

/** @param {Node | Range} surface */
export function startOf(surface) {
  return surface instanceof Range ? surface.startContainer : surface;
}
