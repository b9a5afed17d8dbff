// What lies at a point of the viewport.
import { pointsThrough } from '../act/points.js';
import { isRootOrBody } from '../element/basics.js';
import { closest, hitTest, idOf } from '../element/dom.js';
import { describe } from './find.js';
import { isControl } from '../element/roles.js';

/**
 * Mirrors action.pointHit. It is null where there is only the page's background or its scroll bar.
 * @param {Point} point
 */
export function hitAt(point) {
  const hit = hitTest(point);
  if (!hit || isRootOrBody(hit)) return null;
  if (/^i?frame$/.test(hit.localName)) return { found: describe(hit), inside: pointInside(idOf(hit), point) };
  const taker = closest(hit, (el) => isControl(el) || el instanceof HTMLLabelElement) ?? hit;
  return { found: describe(taker instanceof HTMLLabelElement ? taker.control ?? taker : taker) };
}

/**
 * The inverse of pointsThrough.
 * @param {number} id the frame's element
 * @param {Point} point
 */
function pointInside(id, point) {
  const [origin, right, down] = pointsThrough(id, [{ x: 0, y: 0 }, { x: 1, y: 0 }, { x: 0, y: 1 }]);
  const outwards = new DOMMatrix([right.x - origin.x, right.y - origin.y, down.x - origin.x, down.y - origin.y, origin.x, origin.y]);
  const { x, y } = outwards.inverse().transformPoint(point);
  return { x, y };
}

export function rootElements() {
  return [...document.children];
}
