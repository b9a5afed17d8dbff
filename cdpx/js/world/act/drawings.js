// Tells whether an action changed a drawing, of which the outline shows nothing.
import { askHooks } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { knownRoots } from '../read/read.js';
import { SEEN } from '../element/visibility.js';

/** A smaller canvas or SVG is an icon. */
const SMALLEST_CANVAS_PX = 24;
const SMALLEST_SVG_PX = 100;
const MOST_CANVASES = 12;
/** A canvas is halved until it is no larger than this. Halving is quick, and averages its pixels, so a thin line still shows. */
const COMPARED_PX = 400;
/** What stands for the pixels of a canvas that shows none to a script. */
const BLANK = 0;
const TAINTED = -1;

/** A hash of each canvas's pixels as the action began. @type {Map<HTMLCanvasElement, number>} */
let earlierPixels = new Map();
/** The canvases that early/drawhooks.js saw drawn on, and the SVGs whose shapes changed. @type {Set<Element>} */
const drawnOn = new Set();

/** @param {Event} event */
function noteDrawnOn({ target }) {
  drawnOn.add(/** @type {Element} */ (target));
}

export function noteDrawings() {
  earlierPixels = new Map(shownCanvases().map((canvas) => [canvas, hashOfPixels(canvas)]));
  for (const [canvas, hash] of earlierPixels) {
    if (hash !== BLANK && hash !== TAINTED) continue;
    // WebGL clears its pixels once they are on the screen, and another origin's image locks them. Only the calls can tell.
    canvas.addEventListener(`${CHANNEL}drawn`, noteDrawnOn);
    askHooks(hash === BLANK ? 'watchWebGL' : 'watch2D');
  }
}

/** @param {MutationRecord} record */
export function noteShapeChange({ target, attributeName }) {
  if (!(target instanceof SVGElement) || attributeName === 'class' || attributeName === 'style') return;
  drawnOn.add(target.ownerSVGElement ?? target);
}

export function hasDrawings() {
  return earlierPixels.size + drawnOn.size > 0;
}

export function forgetDrawings() {
  earlierPixels.clear();
  drawnOn.clear();
}

/** Returns the drawings that have changed since the action began, or since the last call. */
export function changedDrawings() {
  const before = earlierPixels;
  const drawn = [...drawnOn];
  drawnOn.clear();
  noteDrawings();
  const replaced = [...before].filter(([canvas]) => !canvas.isConnected).map(([, hash]) => hash);
  const canvases = [...earlierPixels].filter(([canvas, hash]) => {
    if (!before.has(canvas)) return replaced.length > 0 && !replaced.includes(hash);
    return before.get(canvas) !== hash || ((hash === BLANK || hash === TAINTED) && drawn.includes(canvas));
  });
  const shapes = drawn.filter((el) => el instanceof SVGElement && isLarger(el, SMALLEST_SVG_PX));
  return [...canvases.map(([canvas]) => canvas), ...shapes].map((el) => ({ tag: el.localName, found: describe(el) }));
}

/** Returns the canvases that show, those nearest to the view first. */
function shownCanvases() {
  const all = knownRoots().flatMap((root) => [...root.querySelectorAll('canvas')]);
  const shown = all.filter((canvas) => canvas.width > 0 && canvas.height > 0 && isLarger(canvas, SMALLEST_CANVAS_PX));
  const distance = (/** @type {Element} */ el) => Math.abs(el.getBoundingClientRect().top - innerHeight / 2);
  return shown.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_CANVASES);
}

/**
 * @param {Element} el
 * @param {number} px
 */
function isLarger(el, px) {
  const { width, height } = el.getBoundingClientRect();
  return Math.min(width, height) >= px && el.checkVisibility(SEEN);
}

/** @param {HTMLCanvasElement} canvas */
function hashOfPixels(canvas) {
  const halvings = Math.max(Math.ceil(Math.log2(Math.max(canvas.width, canvas.height) / COMPARED_PX)), 0);
  const [width, height] = [canvas.width, canvas.height].map((length) => Math.ceil(length / 2 ** halvings));
  const small = new OffscreenCanvas(width, height);
  const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (small.getContext('2d', { willReadFrequently: true }));
  copy.imageSmoothingQuality = 'medium';
  try {
    copy.drawImage(canvas, 0, 0, width, height);
    return hashOf(new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer));
  } catch {
    return TAINTED;
  }
}

/**
 * Returns BLANK if all pixels are of one colour that hides nothing: clear, or WebGL's opaque black.
 * @param {Uint32Array} pixels
 */
function hashOf(pixels) {
  const opaqueBlack = 0xff000000;
  const [first] = pixels;
  let [hash, plain] = [0, first === 0 || first === opaqueBlack];
  for (let i = 0; i < pixels.length; i++) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ pixels[i], 0x2c1b3c6d);
    plain &&= pixels[i] === first;
  }
  return plain ? BLANK : (hash >>> 0) + 1;
}
