// Whether text is drawn, and on what colour.
import { isFloating } from '../basics.js';
import { rectsOf, rootOf } from '../dom.js';
import { isClippedAway, isViewportBox, isVisible } from '../visibility.js';
import { CLEAR, colourOf, faded, laidOver } from './colour.js';

/** @import { Subject, Survey } from './subjects.js' */

/** Painted boxes are indexed by bands of this height, so that a long page costs no more for each text than a short one. */
const BAND_PX = 256;
const MOST_BANDS = 64;
const PICTURE_TAGS = 'img,video,canvas,svg,iframe,object,embed';

/**
 * Reports whether a sighted person can see the subject, if need be after scrolling.
 * @param {Subject} subject
 */
export function isSeen(subject) {
  const isSpeck = (/** @type {Subject} */ { el, style }) => style.overflow === 'hidden' && style.display !== 'inline' && !isViewportBox(el)
    && (el.clientWidth < 2 || el.clientHeight < 2) && isFloating(el);
  return subject.style.visibility === 'visible' && isVisible(subject.el)
    && !subject.closest((up) => up.style.opacity === '0' || isClippedAway(up.style) || isSpeck(up));
}

/**
 * @param {DOMRect} box
 * @param {Point} point
 */
function covers(box, { x, y }) {
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

/** @param {Subject} subject */
function showsPicture({ el, style }) {
  return style.backgroundImage !== 'none' || el.matches(PICTURE_TAGS);
}

/** @param {Survey} survey */
function paintedBands({ subjects }) {
  /** @type {Map<number, {subject: Subject, box: DOMRect}[]>} */
  const bands = new Map();
  for (const subject of subjects) {
    if (subject.style.visibility !== 'visible' || (!showsPicture(subject) && !colourOf(subject.style.backgroundColor)[3])) continue;
    for (const box of subject.el.getClientRects()) {
      const [first, last] = [Math.floor(box.top / BAND_PX), Math.floor(box.bottom / BAND_PX)];
      const keys = last - first > MOST_BANDS ? [Infinity] : Array.from({ length: last - first + 1 }, (_, i) => first + i);
      for (const key of keys) (bands.get(key) ?? bands.set(key, []).get(key))?.push({ subject, box });
    }
  }
  return bands;
}

/**
 * Returns the subject and the boxes around it, each with whether it lies behind the point. It is null if one cuts the point off.
 * @param {Subject} subject
 * @param {Point} point
 */
function boxesAround(subject, point) {
  const boxes = [];
  /** @type {Subject | null} */
  let scroller = null;
  let position = 'static'; // of the last box on the way up, which may escape those around it
  for (let up = /** @type {Subject | null} */ (subject); up; up = up.parent) {
    const { el, style } = up;
    const box = el.getBoundingClientRect();
    const holds = style.transform !== 'none' || (position === 'absolute' ? style.position !== 'static' : position !== 'fixed');
    if (holds) position = style.position;
    if (holds && !covers(box, point) && style.overflow !== 'visible' && box.width > 0 && !isViewportBox(el)) {
      if (!/auto|scroll/.test(style.overflow)) return null;
      point = { x: Math.min(Math.max(point.x, box.left), box.right), y: Math.min(Math.max(point.y, box.top), box.bottom) };
      scroller ??= up;
    }
    boxes.push({ subject: up, behind: covers(box, point) || el.matches('html,body') });
  }
  return { boxes, scroller };
}

/**
 * Returns the painted boxes beneath the point that are not around the subject, the uppermost first, or null if their order is unknown.
 * @param {Subject} subject
 * @param {Point} point
 * @param {Subject | null} scroller the box that the point is scrolled out of
 */
function neighboursBeneath(subject, point, scroller) {
  const bands = subject.survey.once(paintedBands);
  const isWithin = (/** @type {Subject} */ inner, /** @type {Subject} */ outer) => inner.closest((up) => up === outer);
  const others = [Math.floor(point.y / BAND_PX), Infinity].flatMap((key) => bands.get(key) ?? [])
    .filter(({ box }) => covers(box, point)).map((painted) => painted.subject)
    .filter((other) => !isWithin(subject, other) && !isWithin(other, subject) && (!scroller || isWithin(other, scroller)) && isSeen(other));
  if (!others.length) return [];
  // Only a hit test tells what is on top, and it works only within the viewport.
  const stack = rootOf(subject.el).elementsFromPoint(point.x, point.y);
  const own = stack.indexOf(subject.el);
  if (own < 0 || others.some((other) => other.style.pointerEvents === 'none')) return null;
  return stack.slice(own).flatMap((el) => others.find((other) => other.el === el) ?? []);
}

/**
 * Reports whether a box draws more behind its content than its own flat colour.
 * @param {Subject} subject
 * @param {DOMRect} text
 */
function isOrnate({ el, style }, text) {
  return style.backgroundImage !== 'none' || ['::before', '::after'].some((pseudo) => {
    const { position, width, height, backgroundColor, backgroundImage } = getComputedStyle(el, pseudo);
    const large = 4 * parseFloat(width) * parseFloat(height) > text.width * text.height;
    return position === 'absolute' && large && (backgroundImage !== 'none' || colourOf(backgroundColor)[3] > 0);
  });
}

/**
 * Returns the colours in which ink on the subject and the ground beside it reach the screen. It is null where that is not sure.
 * @param {Subject} subject
 * @param {Colour} ink
 * @param {boolean} [roughly] whether to skip the costly search for pictures and other boxes
 */
export function asDrawn(subject, ink, roughly = false) {
  const [text] = rectsOf(subject.texts[0] ?? subject.el);
  const point = text && { x: text.left + Math.min(text.width, text.height) / 2, y: text.top + text.height / 2 };
  const around = point && boxesAround(subject, point);
  if (!around) return null;
  const neighbours = roughly ? [] : neighboursBeneath(subject, point, around.scroller);
  let ground = CLEAR;
  const paint = (/** @type {Colour} */ colour) => { [ink, ground] = [laidOver(ink, colour), laidOver(ground, colour)]; };
  for (const { subject: up, behind } of around.boxes) {
    // A neighbour lies above the nearest box that holds both.
    for (const other of neighbours?.filter((near) => near.closest((outer) => outer === up)) ?? []) {
      if (ground[3] < 1 && showsPicture(other)) return null;
      paint(faded(colourOf(other.style.backgroundColor), Number(other.style.opacity)));
      neighbours?.splice(neighbours.indexOf(other), 1);
    }
    if (!roughly && ground[3] < 1 && ((up !== subject && !neighbours) || (behind && isOrnate(up, text)))) return null;
    if (up.style.mixBlendMode !== 'normal' || !/^(none|drop-shadow)/.test(up.style.filter)) return null;
    if (behind) paint(colourOf(up.style.backgroundColor));
    [ink, ground] = [faded(ink, Number(up.style.opacity)), faded(ground, Number(up.style.opacity))];
  }
  if (subject.survey.canvas) paint(subject.survey.canvas);
  return ground[3] > 0.999 ? { ink, ground } : null;
}
