// Why an element cannot be seen.
import { isLaidOut, isRootOrBody, pageScroller } from '../world/element/basics.js';
import { closest, parentOf, rectsOf } from '../world/element/dom.js';
import { isClippedAway, isViewportBox } from '../world/element/visibility.js';
import { causeIn, pixelsText } from './causes.js';

/** @typedef {import('./causes.js').Cause} Cause */

const PLACING = ['position', 'inset', 'transform', 'translate', 'margin'];

/**
 * Returns what keeps all of el from being drawn, if anything does.
 * @param {Element} el
 * @returns {Cause | null}
 */
export function whyNotDrawn(el) {
  /** @param {(style: CSSStyleDeclaration, up: Element) => unknown} test */
  const above = (test) => closest(el, (up) => test(getComputedStyle(up), up));
  const undisplayed = above((style) => style.display === 'none');
  if (undisplayed?.hasAttribute('hidden')) return causeIn('hidden: % has the attribute hidden', undisplayed, 'display');
  if (undisplayed) return causeIn('hidden: % is not displayed', undisplayed, 'display');
  if (!isLaidOut(el)) {
    const shut = above((style, up) => up !== el && (style.contentVisibility === 'hidden' || up.matches('details:not([open])')));
    return shut ? causeIn('hidden: % is closed', shut, 'content-visibility') : causeIn('hidden: its parent or host does not draw %', el);
  }
  if (getComputedStyle(el).visibility !== 'visible') return causeIn('hidden: % is invisible', el, 'visibility');
  const clear = above((style) => style.opacity === '0');
  if (clear) return causeIn('hidden: % is transparent', clear, 'opacity');
  const cut = above(isClippedAway);
  if (cut) return causeIn('hidden: % is clipped to nothing', cut, 'clip', 'clip-path');
  if (rectsOf(el).length) return null;
  const shrunk = above((_, up) => up.clientWidth > 0 && up.clientHeight > 0 && !rectsOf(up).length);
  if (shrunk) return causeIn('hidden: % is scaled to nothing', shrunk, 'transform', 'scale');
  return causeIn('hidden: % has no area', el, 'display', 'width', 'height', 'max-width', 'max-height');
}

/**
 * Returns the boxes whose overflow applies to el, the nearest first. A positioned box escapes those within its containing block.
 * @param {Element} el
 */
export function boxesThatClip(el) {
  const boxes = [];
  let { position } = getComputedStyle(el);
  for (let up = parentOf(el); up; up = parentOf(up)) {
    const style = getComputedStyle(up);
    const holdsFixed = style.transform !== 'none' || style.filter !== 'none' || /paint|layout|strict|content/.test(style.contain);
    if (!holdsFixed && (position === 'fixed' || (position === 'absolute' && style.position === 'static'))) continue;
    position = style.position;
    if (style.overflow !== 'visible' && !/^(inline|contents)$/.test(style.display) && !isViewportBox(up)) boxes.push(up);
  }
  return { boxes, fixed: position === 'fixed' };
}

/**
 * Returns what cuts off some or all of el, where no scrolling would bring it back.
 * @param {Element} el
 * @returns {Cause | null}
 */
export function whyCutOff(el) {
  const box = el.getBoundingClientRect();
  const { boxes, fixed } = boxesThatClip(el);
  let [across, down] = [true, true]; // until a box scrolls that way, which may bring el into those around it
  for (const clipper of boxes) {
    const { overflowX, overflowY } = getComputedStyle(clipper);
    across &&= !/auto|scroll/.test(overflowX);
    down &&= !/auto|scroll/.test(overflowY);
    const edges = clipper.getBoundingClientRect();
    const width = across && overflowX !== 'visible' ? Math.min(box.right, edges.right) - Math.max(box.left, edges.left) : box.width;
    const height = down && overflowY !== 'visible' ? Math.min(box.bottom, edges.bottom) - Math.max(box.top, edges.top) : box.height;
    const sizes = [...(width < box.width - 1 ? ['width', 'max-width'] : []), ...(height < box.height - 1 ? ['height', 'max-height'] : [])];
    if (!sizes.length) continue;
    const shown = width > 0 && height > 0 ? `only ${pixelsText(width)}x${pixelsText(height)}` : 'none';
    return causeIn(`clipped by %: ${shown} of it shows`, clipper, 'overflow', ...sizes);
  }
  if (boxes.length || isRootOrBody(el)) return null;
  const { scrollLeft, scrollTop } = fixed ? { scrollLeft: 0, scrollTop: 0 } : pageScroller();
  const before = box.bottom + scrollTop <= 0 || (box.right + scrollLeft <= 0 && getComputedStyle(pageScroller()).direction === 'ltr');
  if (!before && !(fixed && (box.left >= innerWidth || box.top >= innerHeight))) return null;
  const moved = closest(el, (up) => {
    const style = getComputedStyle(up);
    return style.position !== 'static' || style.transform !== 'none' || style.translate !== 'none';
  });
  return causeIn('hidden: % is placed off the page', moved ?? el, ...PLACING);
}
