// Finds the points at which a real click would reach an element, or says why there are none.
import { animatedProperties } from '../element/basics.js';
import { closest, elementOf, encloses, hitTest, nodeOf, parentOf } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { bringIntoView, nudging, startOf } from './inview.js';
import { modalOver } from '../element/modal.js';
import { cornerPoints, drawnBounds } from './placement.js';
import { inViewport, pointAtEdge, pointsOn, pointsThrough } from './points.js';
import { reaching } from './reach.js';
import { isControl } from '../element/roles.js';
import { isDisabled, isInert } from '../element/states.js';
import { surfacesForWords, surfacesOf } from './surfaces.js';

/** Each in turn frees an element from a different sticky edge. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];
const GEOMETRY = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|max[WH]|offset[DP])/;

/**
 * @param {number} id
 * @param {{enabled: boolean, force: boolean, scroll: boolean, points: number, words: Words}} needs
 * @returns {Aim}
 */
export function aim(id, needs) {
  const node = nodeOf(id);
  const el = node && elementOf(node);
  if (!node || !el) return { problem: 'gone' };
  const barred = needs.force ? null : barrier(el);
  if (barred) return barred;
  const surfaces = needs.words.text ? surfacesForWords(node, needs.words) : surfacesOf(node);
  if (!surfaces.length) return { problem: 'hidden' };
  if (!needs.force && needs.enabled && isDisabled(el)) return { problem: 'disabled' };
  if (!needs.force && isMoving(el)) return { problem: 'moving' };

  const { edge } = needs.words;
  /** @param {Node | Range} surface */
  const pointsFor = (surface) => (surface instanceof Range && edge ? pointAtEdge(surface, edge) : pointsOn(surface));
  /** @type {Element | null} */
  let cover = null;
  for (const block of needs.scroll ? ALIGNMENTS : [null, ...ALIGNMENTS]) {
    for (const surface of surfaces) {
      if (block) bringIntoView(surface, block);
      const candidates = pointsFor(surface);
      const points = needs.force ? candidates.slice(0, 1) : reaching(node, candidates, needs.points);
      if (points.length) return { points, scrolled: !!block };
      if (block === 'center' && candidates.length) cover ??= hitTest(candidates[0]);
    }
  }
  if (!cover) return { problem: 'offscreen' };
  bringIntoView(surfaces[0], 'center');
  const freed = nudging(startOf(surfaces[0]), () => reaching(node, pointsFor(surfaces[0]), needs.points));
  if (freed.length) return { points: freed, scrolled: true };
  if (!encloses(cover, node)) return covered(cover, node);
  return { problem: getComputedStyle(el).pointerEvents === 'none' ? 'untouchable' : 'hidden' };
}

/**
 * Maps points in a frame to this document, and keeps those that reach the frame.
 * @param {number} id the frame's element
 * @param {Point[]} points
 * @param {boolean} force
 * @returns {Aim}
 */
export function aimThrough(id, points, force) {
  const frame = /** @type {HTMLElement | null} */ (nodeOf(id));
  if (!frame) return { problem: 'gone' };
  const barred = force ? null : barrier(frame) ?? (isMoving(frame) ? { problem: 'moving' } : null);
  if (barred) return barred;
  const shown = pointsThrough(id, points).filter(inViewport);
  const clear = shown.filter((point) => force || hitTest(point) === frame);
  if (clear.length) return { points: clear };
  const cover = shown.length ? hitTest(shown[0]) : null;
  if (!cover || encloses(cover, frame)) return { problem: 'offscreen' };
  const freed = nudging(frame, () => pointsThrough(id, points).filter((point) => hitTest(point) === frame));
  return freed.length ? { points: freed } : covered(cover, frame);
}

/**
 * Returns what keeps el out of use no matter how long one waits.
 * @param {Element} el
 * @returns {Aim | null}
 */
export function barrier(el) {
  const modal = modalOver(el);
  if (modal) return { problem: 'modal', cover: [describe(modal)] };
  return isInert(el) ? { problem: 'inert' } : null;
}

/**
 * Lists what was hit and the boxes around it, up to the one that also holds the target.
 * @param {Element} hit
 * @param {Node} target
 * @returns {Aim}
 */
function covered(hit, target) {
  const cover = [];
  for (let el = /** @type {Element | null} */ (hit); el && !encloses(el, target); el = parentOf(el)) cover.push(describe(el));
  return { problem: 'covered', cover };
}

/**
 * Reports whether an animation that will end is moving el. An endless one,
 * such as a pulse, is no reason to wait.
 * @param {Element} el
 */
function isMoving(el) {
  return closest(el, (up) => up.getAnimations().some(({ playState, effect }) => playState === 'running' && effect instanceof KeyframeEffect
    && Number.isFinite(Number(effect.getComputedTiming().endTime)) && !isHoverEffect(up, effect)
    && animatedProperties(effect).some((property) => GEOMETRY.test(property)))) !== null;
}

/**
 * @param {Element} el
 * @param {KeyframeEffect} effect
 */
function isHoverEffect(el, effect) {
  return el.matches(':hover') && isControl(el) && Number(effect.getComputedTiming().endTime) < 400;
}

/**
 * Returns node's box in this document's viewport, after scrolling it into view if asked.
 * @param {number} id
 * @param {boolean} reveal
 * @returns {Aim}
 */
export function cornersOf(id, reveal) {
  const node = nodeOf(id);
  if (!node) return { problem: 'gone' };
  const [surface] = surfacesOf(node);
  if (!surface) return { problem: 'hidden' };
  const measure = () => cornerPoints(drawnBounds(surface));
  const scrolled = reveal && (window !== top || !measure().every(inViewport) || !reaching(node, pointsOn(surface).slice(0, 1), 1).length);
  if (scrolled) bringIntoView(surface, 'center');
  return { points: measure(), scrolled };
}
