// Finds the points at which a real click would reach an element, or says why there are none.
import { animatedProperties, isDisplayed, mayScrollDown, NATIVE_FIELDS, viewportBox } from '../element/basics.js';
import { closest, elementOf, encloses, handleOf, hitTest, imageOf, isText, nodeOf, parentOf, rectsOf, squeeze } from '../element/dom.js';
import { editorTextBox, selfScrolledBoxes } from '../element/editors.js';
import { describe } from '../locate/find.js';
import { Listens, listensFor } from '../element/listeners.js';
import { modalOver } from '../element/modal.js';
import { labelsOf, nameOf } from '../element/names.js';
import { cornerPoints, drawnBounds } from './placement.js';
import { FIELD_ROLES, isBackingField, isControl, roleOf } from '../element/roles.js';
import { isBodyOf, isShapeOf, pointsOnStrokes } from './shapes.js';
import { isDisabled, isInert } from '../element/states.js';
import { isVisible } from '../element/visibility.js';
import { wordsIn } from '../locate/words.js';

/** Each in turn frees an element from a different sticky edge. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];
/** Further places to try, for a gap between sticky bars: viewport heights from where the element is. */
const NUDGES = [-0.15, 0.15, -0.3, 0.3, -0.42, 0.42];
/** Where to try along each side of a box, the middle first. */
const SHARES = [0.5, 0.25, 0.75, 0.08, 0.92];
/** How far above a field, and how much taller, the box that draws it may be. */
const WRAPPER_LEVELS = 3;
const WRAPPER_SLACK_PX = 60;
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
 * Scrolls node up and down until reachable finds points. If it never does, the scrolling is undone.
 * @param {Node} node
 * @param {() => Point[]} reachable
 */
function nudging(node, reachable) {
  /** @type {Map<Element, number>} */
  const rest = new Map();
  closest(node, (up) => {
    if (up.scrollHeight > up.clientHeight && (up === document.scrollingElement || mayScrollDown(up))) rest.set(up, up.scrollTop);
    return false;
  });
  for (const nudge of rest.size ? [...NUDGES, 0] : []) {
    let left = nudge * innerHeight;
    for (const [scroller, top] of rest) {
      scroller.scrollTo({ top: top + left, behavior: 'instant' });
      left -= scroller.scrollTop - top;
    }
    const points = reachable();
    if (points.length) return points;
  }
  return [];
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
 * Returns what a person would click to use node: itself, its labels, or the box that draws it.
 * @param {Node} node
 * @returns {Node[]}
 */
export function surfacesOf(node) {
  const textBox = node instanceof Element && editorTextBox(node);
  if (textBox) return isVisible(textBox) ? [textBox] : [];
  const own = isVisible(node) ? [node] : [];
  if (!(node instanceof Element) || !FIELD_ROLES.has(roleOf(node)) && !node.matches('input,select')) return own;
  const handle = handleOf(node);
  if (handle && isVisible(handle)) own.unshift(handle); // its caption may take no click
  const labels = labelsOf(node).filter(isVisible);
  const wrapper = isDisplayed(node) ? wrappersOf(node).find((box) => box.clientWidth > 4 && isVisible(box)) : null;
  const speck = own.length > 0 && isSpeck(node);
  const others = [...labels, ...(wrapper ? [wrapper] : [])];
  // A text field's label only gives it the focus, while its box also opens its list.
  if (roleOf(node) === 'combobox') others.reverse();
  return speck ? [...others, ...own] : [...own, ...others];
}

/**
 * Returns where node draws the words. Any other part of a control does as well, if those are covered or are only its name.
 * @param {Node} node
 * @param {Words} words
 * @returns {(Node | Range)[]}
 */
function surfacesForWords(node, { text, nth, edge }) {
  const [whole, range] = [surfacesOf(node), wordsIn(node, text)[nth]?.range];
  if (!range || !whole.length) return edge ? [] : whole;
  return node instanceof Element && isControl(node) && !edge ? [range, ...whole] : [range];
}

/** @param {Node | Range} surface */
function startOf(surface) {
  return surface instanceof Range ? surface.startContainer : surface;
}

/** @param {Element} field */
function isSpeck(field) {
  return rectsOf(field).every((rect) => rect.width < 4 || rect.height < 4);
}

/**
 * Reports whether a click on box is one on the field in it. It is not if the field has a face of its own,
 * and something else covers that: the rest of a table's row does not press its button.
 * @param {Element} box
 * @param {Element} field
 */
function drawsField(box, field) {
  if (!isVisible(field) || isSpeck(field)) return true;
  const { x, y, width, height } = field.getBoundingClientRect();
  return !field.matches('[type=submit],[type=button],[type=reset],[type=image]')
    && encloses(box, hitTest({ x: x + width / 2, y: y + height / 2 }));
}

/**
 * Returns the small boxes around a field that hold no other field, inner ones first.
 * @param {Element} field
 */
export function wrappersOf(field) {
  const tallest = field.getBoundingClientRect().height + WRAPPER_SLACK_PX;
  const wrappers = [];
  for (let box = parentOf(field); box && box !== document.body && wrappers.length < WRAPPER_LEVELS; box = parentOf(box)) {
    const shared = [...box.querySelectorAll(NATIVE_FIELDS)].some((other) => !field.contains(other) && !isBackingField(other));
    if (shared || box.getBoundingClientRect().height > tallest) break;
    wrappers.push(box);
  }
  return wrappers;
}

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
  if (node !== el || !(FIELD_ROLES.has(roleOf(el)) || el.matches('input,select'))) return Reach.none;
  const standIn = [editorTextBox(el), ...labelsOf(el), ...wrappersOf(el).filter((box) => drawsField(box, el))]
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
function reaching(node, candidates, most) {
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

/**
 * @param {Node | Range} node
 * @returns {Point[]}
 */
function pointsOn(node) {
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
function pointAtEdge(words, edge) {
  const rects = rectsOf(words);
  const { left, right, top, height } = edge === 'before' ? rects[0] : rects[rects.length - 1];
  return [{ x: edge === 'before' ? left + 1 : right - 1, y: top + height / 2 }].filter(inViewport);
}

/** @param {Point} point */
function inViewport({ x, y }) {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/**
 * @param {Node | Range} node
 * @param {ScrollLogicalPosition} block
 */
export function bringIntoView(node, block) {
  const el = node instanceof HTMLAreaElement ? imageOf(node) : closest(startOf(node), (up) => up.getClientRects().length > 0);
  const kept = (el ? selfScrolledBoxes(el) : []).map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  el?.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
  for (const { box, top, left } of kept) box.scrollTo({ top, left, behavior: 'instant' });
  const [rect] = rectsOf(node);
  if (!el || el === node || !rect) return;
  // Bare text has no scrollIntoView, and the element around it may be far larger than the view.
  const sideways = closest(el, (up) => up.scrollWidth > up.clientWidth && /auto|scroll/.test(getComputedStyle(up).overflowX));
  const { left, width } = sideways?.getBoundingClientRect() ?? viewportBox();
  if (rect.right < left || rect.left > left + width - 4) {
    (sideways ?? window).scrollBy({ left: rect.left - left - width / 2, behavior: 'instant' });
  }
  const scroller = closest(el, (up) => up !== document.body && up.scrollHeight > up.clientHeight && mayScrollDown(up));
  const view = scroller?.getBoundingClientRect() ?? viewportBox();
  if (rect.top >= view.top && rect.top <= view.bottom - 4) return;
  (scroller ?? window).scrollBy({ top: rect.top - view.top - view.height / 2, behavior: 'instant' });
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
