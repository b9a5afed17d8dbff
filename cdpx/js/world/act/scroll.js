// Scrolling on request, and finding what there is to scroll. Id 0 is the document.
import { bringIntoView } from './inview.js';
import { pageScroller } from '../element/basics.js';
import { closest, descendants, elementById, idOf, nodeOf } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { scrollRoom, SLACK_PX } from '../element/scrollers.js';
import { selectorWriter } from '../locate/unique.js';
import { isViewportBox, isVisible } from '../element/visibility.js';

/** @param {number} id */
function scrollerById(id) {
  return id ? elementById(id) : pageScroller();
}

/**
 * Mirrors action.ScrollState. It is null for a box that has left the document.
 * @param {number} id
 */
export function scrollStateOf(id) {
  const el = scrollerById(id);
  if (!el) return null;
  const { scrollTop, scrollHeight, clientHeight, scrollLeft, scrollWidth, clientWidth } = el;
  const room = scrollRoom(el);
  const sideways = scrollWidth - clientWidth > SLACK_PX ? { scrollLeft: Math.round(scrollLeft), scrollWidth, clientWidth } : {};
  const [atTop, atBottom] = [!room.includes('up'), !room.includes('down')];
  return { scrollTop: Math.round(scrollTop), scrollHeight, clientHeight, atTop, atBottom, ...sideways };
}

/**
 * Scrolls at once, whatever the page's scroll-behavior, and returns whether anything moved.
 * @param {number} id
 * @param {Point} point a distance, or a position if absolute is set
 * @param {boolean} absolute
 */
export function scrollBox(id, { x, y }, absolute) {
  const el = scrollerById(id);
  if (!el) return false;
  const { scrollLeft, scrollTop } = el;
  (id ? el : window)[absolute ? 'scrollTo' : 'scrollBy']({ left: x, top: y, behavior: 'instant' });
  return el.scrollLeft !== scrollLeft || el.scrollTop !== scrollTop;
}

/** @param {number} id */
export function centreInView(id) {
  const node = nodeOf(id);
  if (node) bringIntoView(node, 'center');
}

/**
 * Returns the box that scrolls a node: the node itself, else the nearest around
 * it that has somewhere to go, else null for the document.
 * @param {number} id
 */
export function scrollerOf(id) {
  const own = elementById(id);
  const ownScrolls = own && !isViewportBox(own) && (/auto|scroll/.test(getComputedStyle(own).overflow) || isCropped(own));
  const box = ownScrolls ? own : closest(own, hasTravel);
  return box && describe(box);
}

/**
 * Pages that draw their own scroll bars hide the overflow, and still scroll by position.
 * @param {Element} el
 */
function isCropped(el) {
  return getComputedStyle(el).overflow === 'hidden' && overflows(el);
}

/** @param {Element} el */
function overflows(el) {
  return Math.max(el.scrollHeight - el.clientHeight, el.scrollWidth - el.clientWidth) > SLACK_PX;
}

/** @param {Element} el */
export function hasTravel(el) {
  const [down, across] = [el.scrollHeight - el.clientHeight > SLACK_PX, el.scrollWidth - el.clientWidth > SLACK_PX];
  if ((!down && !across) || isViewportBox(el)) return false;
  const { overflowX, overflowY } = getComputedStyle(el);
  return (down && /auto|scroll/.test(overflowY)) || (across && /auto|scroll/.test(overflowX));
}

/** Returns the ids of the visible boxes that scroll, with their areas. */
export function scrollingBoxes() {
  const boxes = [...descendants(document)].filter((el) => hasTravel(el) && isVisible(el));
  return boxes.map((el) => ({ id: idOf(el), area: el.clientWidth * el.clientHeight }));
}

/** Returns the area of this document's viewport if it scrolls, else 0. */
export function scrollingArea() {
  const page = pageScroller();
  return overflows(page) ? page.clientWidth * page.clientHeight : 0;
}

/**
 * Mirrors the part of action.Scrollable that comes from its element.
 * @param {number} id
 */
export function describeScrollable(id) {
  const el = elementById(id);
  if (!el) return null;
  const attribute = (/** @type {string} */ name) => el.getAttribute(name)?.slice(0, 120).toWellFormed() ?? '';
  return {
    found: describe(el),
    attributes: {
      selector: selectorWriter()(el), tag: el.localName,
      id: attribute('id'), className: attribute('class'), ariaLabel: attribute('aria-label'), role: attribute('role'),
    },
  };
}

/**
 * Mirrors action.Extent.
 * @param {number} id
 */
export function extentOf(id) {
  const { scrollHeight = 0, clientHeight = 0, scrollWidth = 0, clientWidth = 0 } = scrollerById(id) ?? {};
  return { scrollHeight, clientHeight, scrollWidth, clientWidth };
}
