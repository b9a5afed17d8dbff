// Whether text is drawn, and on what colour.
import { isInline } from '../world/element/basics.js';
import { rectsOf, rootOf } from '../world/element/dom.js';
import { concealmentOf, isClippedAway, isViewportBox } from '../world/element/visibility.js';
import { CLEAR, colourOf, faded, laidOver } from './colour.js';

/** @import { Subject, Survey } from './subjects.js' */

/** Painted boxes are indexed by bands of this height, so that a long page costs no more for each text than a short one. */
const BAND_PX = 256;
const MOST_BANDS = 64;
/** Mirrors Concealment.offPage. Of the other modules, only functions reach this folder. */
const OFF_PAGE = 3;
const PICTURE_TAGS = 'img,video,canvas,svg,iframe,object,embed';

/**
 * Returns how the subject's own box is drawn.
 * @param {Subject} subject
 */
function lookOf({ el, style }) {
  const { position, overflow } = style;
  return {
    position, overflow, box: el.getBoundingClientRect(), colour: colourOf(style.backgroundColor), opacity: Number(style.opacity),
    pictured: style.backgroundImage !== 'none', transformed: style.transform !== 'none', isPage: el.matches('html,body'),
    recoloured: style.mixBlendMode !== 'normal' || !/^(none|drop-shadow)/.test(style.filter),
    clips: overflow !== 'visible' && !isViewportBox(el),
  };
}

/**
 * Reports whether the subject's box keeps all that is in it from sight.
 * @param {Subject} subject
 */
function concealsContent(subject) {
  const { el, style } = subject;
  const { position, overflow, opacity, clips, box } = subject.once(lookOf);
  if (opacity === 0 || isClippedAway(style)) return true;
  if (isInline(style.display) || (position === 'static' && !clips)) return false;
  return (clips && box.width < 2 && box.height < 2) || concealmentOf(el, position, overflow) >= OFF_PAGE;
}

/**
 * Reports whether a sighted person can see the subject, if need be after scrolling.
 * @param {Subject} subject
 */
export function isSeen(subject) {
  return subject.style.visibility === 'visible' && !subject.closest((up) => up.once(concealsContent)) && rectsOf(subject.el).length > 0;
}

/**
 * @param {DOMRect} box
 * @param {Point} point
 */
function covers(box, { x, y }) {
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

/** @param {Subject} subject */
function showsPicture(subject) {
  return subject.once(lookOf).pictured || subject.el.matches(PICTURE_TAGS);
}

/** @param {Survey} survey */
function paintedBands({ subjects }) {
  /** @type {Map<number, {subject: Subject, box: DOMRect}[]>} */
  const bands = new Map();
  for (const subject of subjects) {
    if ((!showsPicture(subject) && !subject.once(lookOf).colour[3]) || subject.style.visibility !== 'visible') continue;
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
    const look = up.once(lookOf);
    const { box } = look;
    const holds = look.transformed || (position === 'absolute' ? look.position !== 'static' : position !== 'fixed');
    if (holds) position = look.position;
    if (holds && look.clips && box.width > 0 && !covers(box, point)) {
      if (!/auto|scroll/.test(look.overflow)) return null;
      point = { x: Math.min(Math.max(point.x, box.left), box.right), y: Math.min(Math.max(point.y, box.top), box.bottom) };
      scroller ??= up;
    }
    boxes.push({ subject: up, look, behind: look.isPage || covers(box, point) });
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
 * Returns the area of the largest painted pseudo-element that may lie behind the subject's content.
 * @param {Subject} subject
 */
function ornamentArea({ el }) {
  return Math.max(...['::before', '::after'].map((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    const painted = style.position === 'absolute' && (style.backgroundImage !== 'none' || colourOf(style.backgroundColor)[3] > 0);
    return (painted && parseFloat(style.width) * parseFloat(style.height)) || 0;
  }));
}

/**
 * Reports whether a box draws more behind a text than its own flat colour.
 * @param {Subject} subject
 * @param {DOMRect} text
 */
function isOrnate(subject, text) {
  return subject.once(lookOf).pictured || 4 * subject.once(ornamentArea) > text.width * text.height;
}

/** @param {Subject} subject */
function firstLineOf({ el, texts }) {
  return rectsOf(texts[0] ?? el)[0];
}

/**
 * Returns the colours in which ink on the subject and the ground beside it reach the screen. It is null where that is not sure.
 * @param {Subject} subject
 * @param {Colour} ink
 * @param {boolean} [roughly] whether to skip the costly search for pictures and other boxes
 */
export function asDrawn(subject, ink, roughly = false) {
  const text = subject.once(firstLineOf);
  const point = text && { x: text.left + Math.min(text.width, text.height) / 2, y: text.top + text.height / 2 };
  const around = point && boxesAround(subject, point);
  if (!around) return null;
  const neighbours = roughly ? [] : neighboursBeneath(subject, point, around.scroller);
  let ground = CLEAR;
  const paint = (/** @type {Colour} */ colour) => { [ink, ground] = [laidOver(ink, colour), laidOver(ground, colour)]; };
  for (const { subject: up, look, behind } of around.boxes) {
    // A neighbour lies above the nearest box that holds both.
    for (const other of neighbours?.filter((near) => near.closest((outer) => outer === up)) ?? []) {
      if (ground[3] < 1 && showsPicture(other)) return null;
      paint(faded(other.once(lookOf).colour, other.once(lookOf).opacity));
      neighbours?.splice(neighbours.indexOf(other), 1);
    }
    if (!roughly && ground[3] < 1 && ((up !== subject && !neighbours) || (behind && isOrnate(up, text)))) return null;
    if (look.recoloured) return null;
    if (behind && look.colour[3] > 0) paint(look.colour);
    if (look.opacity < 1) [ink, ground] = [faded(ink, look.opacity), faded(ground, look.opacity)];
  }
  if (subject.survey.canvas) paint(subject.survey.canvas);
  return ground[3] > 0.999 ? { ink, ground } : null;
}
