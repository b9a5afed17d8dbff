// The part of an element that a picture of the page shows.
import { pointsThrough } from '../act/points.js';
import { reaches } from '../act/reach.js';
import { surfacesOf } from '../act/surfaces.js';
import { isInline } from '../element/basics.js';
import { closest, encloses, hitTest, nodeOf, rectsOf } from '../element/dom.js';
import { boxAround, drawnBounds } from '../act/placement.js';
import { isViewportBox } from '../element/visibility.js';

/**
 * Mirrors read.Area.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 */

/** Where to look for an uncovered spot, as shares of a box's sides. */
const PROBE_SHARES = [[0.5, 0.5], [0.15, 0.15], [0.85, 0.15], [0.15, 0.85], [0.85, 0.85]];

/**
 * Returns where each node shows in this document's viewport, or null if it is cut off or covered.
 * @param {number[]} ids
 * @param {boolean} beyond whether the picture reaches past the viewport
 */
export function shownAreas(ids, beyond) {
  return ids.map((id) => {
    const node = nodeOf(id);
    if (!node) return null;
    const own = rectsOf(node)[0];
    if (!beyond && own && own.width > 1 && own.right > 0 && (own.top > 2 * innerHeight || own.bottom < -innerHeight)) return null;
    for (const surface of surfacesOf(node)) {
      for (const rect of rectsOf(surface)) {
        const area = clippedArea(surface, rect, beyond);
        if (area && isUncovered(area, (hit) => reaches(node, hit) || encloses(hit, node))) return area;
      }
    }
    return null;
  });
}

/**
 * Maps areas in a frame to this document, with null for those that do not show here.
 * @param {number} id the frame's element
 * @param {(Area | null)[]} areas
 * @param {boolean} beyond
 */
export function areasThrough(id, areas, beyond) {
  const frame = nodeOf(id);
  return areas.map((inner) => {
    if (!inner || !frame) return null;
    const corners = pointsThrough(id, [inner.left, inner.right].flatMap((x) => [{ x, y: inner.top }, { x, y: inner.bottom }]));
    const area = clippedArea(frame, boxAround(corners), beyond);
    return area && isUncovered(area, (hit) => encloses(hit, frame)) ? area : null;
  });
}

/**
 * Returns node's bounds less what the boxes around it cut off, whatever lies on top.
 * @param {number} id
 * @param {boolean} beyond
 */
export function exposedArea(id, beyond) {
  const node = nodeOf(id);
  const [surface] = node ? surfacesOf(node) : [];
  return surface ? clippedArea(surface, drawnBounds(surface), beyond) : null;
}

/**
 * @param {Node} node
 * @param {Area} bounds
 * @param {boolean} beyond
 * @returns {Area | null}
 */
function clippedArea(node, { left, top, right, bottom }, beyond) {
  if (!beyond) {
    [left, top, right, bottom] = [Math.max(left, 0), Math.max(top, 0), Math.min(right, innerWidth), Math.min(bottom, innerHeight)];
  }
  let position = 'static'; // of the last box on the way up that the clipping applies to
  closest(node, (el) => {
    const style = getComputedStyle(el);
    const holds = style.transform !== 'none' || (position === 'absolute' ? style.position !== 'static' : position !== 'fixed');
    if (!holds) return false;
    position = style.position;
    if (el !== node && !isViewportBox(el) && !isInline(style.display)) {
      const box = el.getBoundingClientRect();
      if (style.overflowX !== 'visible') [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
      if (style.overflowY !== 'visible') [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
    }
    return el.matches(':modal, :popover-open');
  });
  return right - left >= 1 && bottom - top >= 1 ? { left, top, right, bottom } : null;
}

/**
 * Outside the viewport nothing can be hit, and so nothing is known to cover.
 * @param {Area} area
 * @param {(hit: Element) => boolean} isOwn
 */
function isUncovered({ left, top, right, bottom }, isOwn) {
  return PROBE_SHARES.some(([across, down]) => {
    const hit = hitTest({ x: left + (right - left) * across, y: top + (bottom - top) * down });
    return !hit || isOwn(hit);
  });
}
