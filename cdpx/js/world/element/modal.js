// Modal dialogs. ARIA alone is no guide: cookie banners claim aria-modal and
// block nothing, while some libraries block everything and claim nothing.
import { isFloating } from './basics.js';
import { closest, encloses, hitTest } from './dom.js';

/** A box this much of the viewport in both directions is taken for a backdrop. */
const BACKDROP_SHARE = 0.9;

/** @type {{dialog: Element, above: Element[]} | null} */
let openModal = null;

/**
 * Finds the dialog that blocks the page, and the pop-ups that float above it.
 * @param {Element[]} dialogs the visible ones
 * @param {Element[]} floating positioned boxes with content, inner ones first
 * @param {Element[]} veils positioned boxes that dim the whole viewport
 */
export function detectModal(dialogs, floating, veils) {
  // A list opened from a modal dialog may cover it, or take the pointer from it.
  const blocking = dialogs.filter((el) => el.matches(':modal') || ((el === openModal?.dialog || isOnTop(el)) && hasBackdrop(el)));
  const dialog = blocking.find(isOnTop) ?? blocking.at(-1) ?? boxOver(veils, floating);
  if (!dialog) return (openModal = null);
  /** @type {Element[]} */
  const above = [];
  for (const box of floating.toReversed()) {
    const related = encloses(dialog, box) || encloses(box, dialog) || above.some((outer) => encloses(outer, box));
    if (!related && isOnTop(box)) above.unshift(box);
  }
  return (openModal = { dialog, above });
}

/** @param {Element} el */
export function isBackdropSized(el) {
  return el.clientWidth >= innerWidth * BACKDROP_SHARE && el.clientHeight >= innerHeight * BACKDROP_SHARE;
}

/**
 * Reports whether a positioned box lets the page show through it dimly. An opaque one is the page, and a clear one only catches clicks.
 * @param {Element} el
 */
export function isVeil(el) {
  if (!isBackdropSized(el)) return false;
  const { backgroundColor, backdropFilter, opacity, pointerEvents } = getComputedStyle(el);
  const alpha = Number(/^rgba\(.*, (.+)\)$|\/ (.+)\)$/.exec(backgroundColor)?.slice(1).join('') ?? 1) * Number(opacity);
  return pointerEvents !== 'none' && ((alpha > 0 && alpha < 1) || backdropFilter !== 'none');
}

/**
 * Returns the box that is modal without saying so: the largest on top of a veil, or the veil if it holds its box.
 * @param {Element[]} veils
 * @param {Element[]} floating
 */
function boxOver(veils, floating) {
  if (!veils.length) return undefined;
  // A clear layer over the veil may hold the box, so that it can scroll.
  const [layer, below] = document.elementsFromPoint(0.03 * innerWidth, 0.95 * innerHeight);
  if (!veils.some(isOnTop) && !(veils.includes(below) && floating.includes(layer) && isBackdropSized(layer))) return undefined;
  const area = (/** @type {Element} */ box) => box.clientWidth * box.clientHeight;
  const [largest] = floating.filter((box) => isOnTop(box) && !isAppFrame(box, veils)).sort((a, b) => area(b) - area(a));
  return largest && hasBackdrop(largest) ? largest : undefined;
}

/**
 * Returns the modal dialog that keeps node out of reach, if any.
 * @param {Node} node
 */
export function modalOver(node) {
  if (!openModal?.dialog.isConnected) return null;
  const { dialog, above } = openModal;
  return encloses(node, dialog) || [dialog, ...above].some((layer) => encloses(layer, node)) ? null : dialog;
}

/**
 * Reports whether box holds a veil together with the content that it dims.
 * @param {Element} box
 * @param {Element[]} veils
 */
function isAppFrame(box, veils) {
  return veils.some((veil) => veil !== box && encloses(box, veil));
}

/** @param {Element} el */
function isOnTop(el) {
  const box = el.getBoundingClientRect();
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  return [0.5, 0.05, 0.95].some((share) => {
    const hit = hitTest({ x: left + (right - left) * share, y: top + (bottom - top) * share });
    return encloses(el, hit) && (!el.matches(':modal') || hit !== el || document.elementFromPoint(0, 0) === el);
  });
}

/** @param {Element} dialog */
function hasBackdrop(dialog) {
  if (document.body && getComputedStyle(document.body).pointerEvents === 'none') return true;
  const ownText = dialog.textContent?.trim().length ?? 0;
  /** @param {Element} el */
  const isBackdrop = (el) => {
    if (!isBackdropSized(el)) return false;
    // A full-screen application frame is no backdrop: it holds the rest of the page.
    return isFloating(el) && (el.textContent?.trim().length ?? 0) <= (encloses(el, dialog) ? ownText : 0);
  };
  const probes = [[0.03, 0.03], [0.95, 0.03], [0.03, 0.95], [0.95, 0.95], [0.5, 0.5]];
  const hits = probes.map(([x, y]) => hitTest({ x: x * innerWidth, y: y * innerHeight }));
  const outside = hits.filter((hit) => !encloses(dialog, hit));
  // One probe may land on a toast or a menu that floats above the dialog.
  return outside.filter((hit) => !closest(hit, isBackdrop)).length <= (outside.length > 2 ? 1 : 0);
}
