// Where an element lies in the tab, and whether it is in view there.
import { isRootOrBody, viewportBox } from '../element/basics.js';
import { parentOf, rectsOf } from '../element/dom.js';

/**
 * How this frame's viewport lies in the tab's. Mirrors query.placement.
 * @typedef {{matrix: number[], width: number, height: number}} Placement
 */

/**
 * Returns the box around all that node draws, in its own frame's viewport.
 * @param {Node} node
 */
export function drawnBounds(node) {
  return boxAround(rectsOf(node).flatMap(cornerPoints));
}

/** @param {DOMRect} box */
export function cornerPoints(box) {
  return [{ x: box.left, y: box.top }, { x: box.right, y: box.bottom }];
}

/** @param {Point[]} points */
export function boxAround(points) {
  let { x: left, y: top } = points[0] ?? { x: 0, y: 0 };
  let [right, bottom] = [left, top];
  for (const { x, y } of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return new DOMRect(left, top, right - left, bottom - top);
}

/**
 * @param {DOMRect} box
 * @param {Placement} placement
 */
export function placedInTab(box, placement) {
  const matrix = new DOMMatrix(placement.matrix);
  return boxAround([box.left, box.right].flatMap((x) => [box.top, box.bottom].map((y) => matrix.transformPoint({ x, y }))));
}

/**
 * Mirrors query.Bounds.
 * @param {DOMRect} box
 */
export function wholePixels(box, dx = 0, dy = 0) {
  return { x: Math.round(box.x + dx) || 0, y: Math.round(box.y + dy) || 0, width: Math.round(box.width), height: Math.round(box.height) };
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
export function sharedBox(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(left, top, Math.max(0, Math.min(a.right, b.right) - left), Math.max(0, Math.min(a.bottom, b.bottom) - top));
}

/**
 * Reports whether some of el shows without scrolling the page or a box around it.
 * @param {Element} el
 * @param {Placement | null} placement null to ask about this frame alone
 */
export function showsUnscrolled(el, placement) {
  let box = sharedBox(drawnBounds(el), viewportBox());
  let { position } = getComputedStyle(el);
  for (let up = parentOf(el); up && !isRootOrBody(up) && position !== 'fixed' && box.height > 0; up = parentOf(up)) {
    const style = getComputedStyle(up);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    if (/auto|scroll/.test(style.overflow) && up.clientHeight > 0) box = sharedBox(box, up.getBoundingClientRect());
    position = style.position;
  }
  if (box.width * box.height <= 0) return false;
  if (placement) box = sharedBox(placedInTab(box, placement), new DOMRect(0, 0, placement.width, placement.height));
  return box.width * box.height > 0;
}
