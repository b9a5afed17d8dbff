// Aiming in drawings, where a box says little about what takes a click.
import { hasWords } from '../element/basics.js';
import { closest, encloses, parentOf } from '../element/dom.js';
import { Listens, listensFor } from '../element/listeners.js';
import { isControl } from '../element/roles.js';

/** Where to try along a line, the middle first. Its ends often lie under what it connects. */
const SHARES_OF_LENGTH = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9];
const MOST_STROKES = 4;
/** A shape that takes more of the viewport than this is a backdrop or a shield, and belongs to no label. */
const LARGEST_SHAPE_SHARE = 0.25;

/**
 * Returns points on the lines that el draws, if it is a part of a drawing.
 * @param {Node | Range} el
 * @returns {Point[]}
 */
export function pointsOnStrokes(el) {
  if (!(el instanceof SVGElement)) return [];
  const shapes = [el, ...el.querySelectorAll('*')].filter((inner) => inner instanceof SVGGeometryElement);
  return shapes.filter((shape) => shape.checkVisibility()).slice(0, MOST_STROKES).flatMap((shape) => {
    const [length, toViewport] = [shape.getTotalLength(), shape.getScreenCTM()];
    if (!length || !toViewport) return [];
    const points = SHARES_OF_LENGTH.map((share) => shape.getPointAtLength(length * share).matrixTransform(toViewport));
    return points.map(({ x, y }) => ({ x, y }));
  });
}

/**
 * Reports whether hit is the shape that takes the clicks for a label, as in a node of a diagram or a card under its link.
 * @param {Element} label
 * @param {Element} hit
 */
export function isShapeOf(label, hit) {
  const owner = closest(hit, (up) => encloses(up, label));
  if (!owner || owner === hit || isControl(label)) return false;
  const branch = closest(hit, (up) => parentOf(up) === owner);
  if (hasWords(branch?.textContent)) return false; // it has a label of its own
  if (!(hit instanceof SVGElement)) return isSmall(owner) && isClearButton(hit) && !listensFor(label, Listens.press);
  const grouped = owner instanceof SVGGElement || owner instanceof SVGAElement;
  return !(hit instanceof SVGSVGElement) && isSmall(hit) && (grouped || getComputedStyle(label).pointerEvents === 'none');
}

/**
 * Reports whether a shape is the body of a labelled group, and not a port or a badge on it.
 * @param {Element} group
 * @param {Element} shape
 */
export function isBodyOf(group, shape) {
  const isPlainShape = shape instanceof SVGGeometryElement && shape.parentNode === group && !isControl(shape);
  return isPlainShape && group instanceof SVGGElement && hasWords(group.textContent) && 2 * areaOf(shape) > areaOf(group);
}

/** @param {Element} el */
function isSmall(el) {
  return areaOf(el) <= innerWidth * innerHeight * LARGEST_SHAPE_SHARE;
}

/** @param {Element} el */
function areaOf(el) {
  const { width, height } = el.getBoundingClientRect();
  return width * height;
}

/** @param {Element} el */
function isClearButton(el) {
  const { backgroundColor, cursor, opacity } = getComputedStyle(el);
  return (opacity === '0' || backgroundColor === 'rgba(0, 0, 0, 0)') && (isControl(el) || cursor === 'pointer');
}
