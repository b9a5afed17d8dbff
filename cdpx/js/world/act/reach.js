// Whether a click on what is hit at a point serves an element.
import { closest, elementOf, encloses, hitTest, squeeze } from '../element/dom.js';
import { editorTextBox } from '../element/editors.js';
import { Listens, listensFor } from '../element/listeners.js';
import { labelsOf, nameOf } from '../element/names.js';
import { FIELD_ROLES, isControl, roleOf } from '../element/roles.js';
import { isBodyOf, isShapeOf } from './shapes.js';
import { drawsField, hostThatDraws, wrappersOf } from './surfaces.js';
import { faceOfTick } from '../element/ticked.js';

/** How well a hit serves a target. */
const Reach = { none: 0, throughAnother: 1, direct: 2 };

/**
 * @param {Node} node
 * @param {Element | null} hit
 */
export function reaches(node, hit) {
  return reachOf(node, hit) !== Reach.none;
}

/**
 * @param {Node} node
 * @param {Element | null} hit
 */
function reachOf(node, hit) {
  const el = elementOf(node);
  if (!el || !hit) return Reach.none;
  /** @param {Element} up */
  const takesClick = (up) => up !== el && (isControl(up) || (listensFor(up, Listens.press) && !isFaceOf(el, up)));
  if (encloses(el, hit)) return closest(hit, (up) => up === el || takesClick(up)) === el ? Reach.direct : Reach.throughAnother;
  // A caption that ignores the pointer lets the click fall on the control around it.
  const fallsThrough = encloses(hit, el) && !isControl(el) && getComputedStyle(el).pointerEvents === 'none';
  if (fallsThrough && closest(hit, (up) => isControl(up) || getComputedStyle(up).cursor === 'pointer')) return Reach.direct;
  if (isShapeOf(el, hit)) return Reach.direct;
  const host = hostThatDraws(node);
  if (host) return closest(hit, (up) => up === host || isControl(up)) === host ? Reach.direct : Reach.none;
  if (node !== el || !(FIELD_ROLES.has(roleOf(el)) || el.matches('input,select'))) return Reach.none;
  const standIn = [editorTextBox(el), faceOfTick(el), ...labelsOf(el), ...wrappersOf(el).filter((box) => drawsField(box, el))]
    .find((box) => box && encloses(box, hit));
  const takenBy = standIn && closest(hit, (up) => up === standIn || isControl(up));
  return standIn && takenBy === standIn ? Reach.direct : Reach.none;
}

/**
 * Reports whether a part with a listener does el's own work, as the caption of a column header sorts it.
 * @param {Element} el
 * @param {Element} part
 */
function isFaceOf(el, part) {
  if (part.localName === 'label' || isBodyOf(el, part)) return true;
  const name = nameOf(el);
  return name !== '' && part instanceof HTMLElement && squeeze(part.innerText) === name;
}

/**
 * Returns up to `most` candidates that reach node, sparing the controls inside it if it can.
 * @param {Node} node
 * @param {Point[]} candidates
 * @param {number} most
 */
export function reaching(node, candidates, most) {
  const direct = [];
  /** @type {Map<Element | null, Point>} */
  const indirect = new Map();
  for (const point of candidates) {
    const hit = hitTest(point);
    const reach = reachOf(node, hit);
    if (reach === Reach.direct && direct.push(point) === most) break;
    if (reach === Reach.throughAnother && !indirect.has(hit)) indirect.set(hit, point);
  }
  return direct.length ? direct : [...indirect.values()].slice(0, most);
}
