// Why a click would not get to an element.
import { reaches } from '../world/act/reach.js';
import { pageScroller } from '../world/element/basics.js';
import { closest, encloses, hitTest, parentOf, rectsOf } from '../world/element/dom.js';
import { modalOver } from '../world/element/modal.js';
import { causeIn } from './causes.js';
import { boxesThatClip } from './unseen.js';

/** @typedef {import('./causes.js').Cause} Cause */

/** Where to try along each side of a box. */
const SAMPLES = [0.5, 0.15, 0.85];

/**
 * Returns the states in which el takes no input.
 * @param {Element} el
 * @returns {Cause[]}
 */
export function whySwitchedOff(el) {
  const disabled = closest(el, (up) => up.matches('[aria-disabled=true],:disabled[disabled]'));
  const inert = closest(el, (up) => up.hasAttribute('inert'));
  const modal = modalOver(el);
  return [
    disabled && causeIn(`disabled: % has the attribute ${disabled.hasAttribute('disabled') ? 'disabled' : 'aria-disabled'}`, disabled),
    inert && causeIn('inert: % has the attribute inert', inert),
    modal && causeIn('covered by the modal %', modal),
    getComputedStyle(el).pointerEvents === 'none' && causeIn('clicks pass through %', el, 'pointer-events'),
  ].filter((cause) => !!cause);
}

/**
 * Returns what lies over el, and why el's own z-index does not help.
 * @param {Element} el
 * @returns {Cause[]}
 */
export function whyCovered(el) {
  return whileInView(el, () => {
    const points = rectsOf(el).slice(0, 2).flatMap((rect) => {
      const [left, right] = [Math.max(rect.left, 0), Math.min(rect.right, document.documentElement.clientWidth)];
      const [top, bottom] = [Math.max(rect.top, 0), Math.min(rect.bottom, innerHeight)];
      if (right <= left || bottom <= top) return [];
      return SAMPLES.flatMap((down) => SAMPLES.map((across) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down })));
    });
    // Where el is not under the point at all, it is rounded or clipped there.
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    const hits = points.filter(({ x, y }) => root.elementsFromPoint(x, y).includes(el)).map(hitTest);
    const covers = hits.filter((hit) => !reaches(el, hit));
    return covers[0] ? coverCauses(el, covers[0], covers.length === hits.length ? 'covered' : 'partly covered') : [];
  });
}

/**
 * @param {Element} el
 * @param {Element} hit
 * @param {string} extent
 */
function coverCauses(el, hit, extent) {
  if (liesOverByPseudoElement(hit, el)) return [causeIn(`${extent} by the ::before or ::after of %`, hit)];
  if (encloses(hit, el)) return [causeIn(`${extent} by %`, hit), causeIn('% is stacked beneath that', layerOf(el, hit) ?? el, 'z-index')];
  const cover = layerOf(hit, el) ?? hit;
  const { opacity, backgroundColor, backgroundImage } = getComputedStyle(cover);
  const blank = backgroundColor === 'rgba(0, 0, 0, 0)' && backgroundImage === 'none' && cover.matches('div:empty,span:empty,a:empty');
  const seen = opacity === '0' || blank ? ', which cannot be seen' : '';
  const causes = [causeIn(`${extent} by %${seen}`, cover, 'position', 'z-index', 'inset', 'opacity')];
  const own = layerOf(el, hit);
  if (own) causes.push(causeIn('it is stacked as part of %', own, 'position', 'z-index', 'transform', 'opacity', 'isolation'));
  return causes;
}

/**
 * A pseudo-element is hit as the element that has it, whose own box is then elsewhere or around el.
 * @param {Element} hit
 * @param {Element} el
 */
function liesOverByPseudoElement(hit, el) {
  const [a, b] = [hit.getBoundingClientRect(), el.getBoundingClientRect()];
  const apart = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) < 1;
  const styles = ['::before', '::after'].map((pseudo) => getComputedStyle(hit, pseudo));
  return (apart || encloses(hit, el)) && styles.some(({ content, position }) => content !== 'none' && position !== 'static');
}

/**
 * Returns the box around el that decides whether it is drawn over another: the outermost stacking context that the two do not share.
 * @param {Element} el
 * @param {Element} other
 */
function layerOf(el, other) {
  let layer = null;
  for (let up = /** @type {Element | null} */ (el); up && !encloses(up, other); up = parentOf(up)) {
    const { position, zIndex, transform, opacity, filter, isolation } = getComputedStyle(up);
    const stacks = /fixed|sticky/.test(position) || (position !== 'static' && zIndex !== 'auto') || transform !== 'none'
      || opacity !== '1' || filter !== 'none' || isolation === 'isolate';
    if (stacks || (!layer && (position !== 'static' || zIndex !== 'auto'))) layer = up;
  }
  return layer;
}

/**
 * Hit tests reach only what is in view. The scrolling is undone before the page draws again.
 * @template T
 * @param {Element} el
 * @param {() => T} look
 */
function whileInView(el, look) {
  const { boxes, fixed } = boxesThatClip(el);
  const scrollers = [...boxes.filter((box) => /auto|scroll/.test(getComputedStyle(box).overflow)), ...(fixed ? [] : [pageScroller()])];
  const rest = scrollers.map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  for (const box of scrollers) {
    const view = box === pageScroller() ? new DOMRect(0, 0, innerWidth, innerHeight) : box.getBoundingClientRect();
    const at = el.getBoundingClientRect();
    const left = at.right <= view.left || at.left >= view.right ? at.left - view.left - view.width / 2 : 0;
    const top = at.bottom <= view.top || at.top >= view.bottom ? at.top - view.top - view.height / 2 : 0;
    if (left || top) box.scrollBy({ left, top, behavior: 'instant' });
  }
  try {
    return look();
  } finally {
    for (const { box, left, top } of rest) {
      if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo({ left, top, behavior: 'instant' });
    }
  }
}
