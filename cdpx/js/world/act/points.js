// The points to try on an element, and where a frame's points lie in its parent.
import { closest, isText, nodeOf, rectsOf } from '../element/dom.js';
import { pointsOnStrokes } from './shapes.js';

/** Where to try along each side of a box, the middle first. */
const SHARES = [0.5, 0.25, 0.75, 0.08, 0.92];

/**
 * @param {Node | Range} node
 * @returns {Point[]}
 */
export function pointsOn(node) {
  // A phone may show only part of the layout, from these offsets on.
  const { width, height, offsetLeft, offsetTop } = /** @type {VisualViewport} */ (visualViewport);
  // A label may be nearly all link, so its own words are tried too.
  const words = node instanceof HTMLLabelElement ? [...node.childNodes].filter((child) => isText(child)).flatMap(rectsOf) : [];
  const inBoxes = [...rectsOf(node).slice(0, 4), ...words.slice(0, 4)].flatMap((rect) => {
    const widest = Math.max(width, document.documentElement.clientWidth);
    const [left, right] = [Math.max(rect.left, offsetLeft), Math.min(rect.right, offsetLeft + widest)];
    const [top, bottom] = [Math.max(rect.top, offsetTop), Math.min(rect.bottom, offsetTop + height)];
    if (right <= left || bottom <= top) return [];
    return SHARES.flatMap((down) => SHARES.map((across) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down })));
  });
  return [...inBoxes, ...pointsOnStrokes(node).filter(inViewport)];
}

/**
 * Returns the point at which a click puts the caret before or after some words, if it is in view.
 * @param {Range} words
 * @param {'before' | 'after'} edge
 */
export function pointAtEdge(words, edge) {
  const rects = rectsOf(words);
  const { left, right, top, height } = edge === 'before' ? rects[0] : rects[rects.length - 1];
  return [{ x: edge === 'before' ? left + 1 : right - 1, y: top + height / 2 }].filter(inViewport);
}

/** @param {Point} point */
export function inViewport({ x, y }) {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/**
 * Maps points in a frame's viewport to this document's, through any transform.
 * @param {number} id the frame's element
 * @param {Point[]} points
 * @returns {Point[]}
 */
export function pointsThrough(id, points) {
  const frame = /** @type {HTMLElement | null} */ (nodeOf(id));
  if (!frame) return [];
  // A box's centre stays the centre of its bounds under any affine transform,
  // so only the linear part of the transforms above it is needed.
  let linear = new DOMMatrix();
  closest(frame, (el) => {
    linear = transformOf(el).multiply(linear);
    return false;
  });
  const zoom = frame.currentCSSZoom ?? 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const bounds = frame.getBoundingClientRect();
  return points.map((point) => {
    const x = (point.x + frame.clientLeft + parseFloat(paddingLeft) - frame.offsetWidth / 2) * zoom;
    const y = (point.y + frame.clientTop + parseFloat(paddingTop) - frame.offsetHeight / 2) * zoom;
    return { x: bounds.x + bounds.width / 2 + linear.a * x + linear.c * y, y: bounds.y + bounds.height / 2 + linear.b * x + linear.d * y };
  });
}

/** @param {Element} el */
function transformOf(el) {
  const { rotate, scale, transform } = getComputedStyle(el);
  const [x, y = x] = scale === 'none' ? [1] : scale.split(' ').map(Number);
  const turned = new DOMMatrix().rotate(/^[-\d.e]+deg$/.test(rotate) ? parseFloat(rotate) : 0).scale(x, y);
  return transform === 'none' ? turned : turned.multiply(new DOMMatrix(transform));
}
