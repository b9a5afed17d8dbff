// Watches real input arrive. The page can change between aiming and pressing,
// so a press that lands on anything but the target is swallowed and reported.
import { reaches } from './reach.js';
import { hitTest, nodeOf, rectsOf } from '../element/dom.js';
import { hasMutated } from '../read/read.js';

const GUARDED_EVENTS = ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** A guard that Go never lifts must not go on swallowing a person's clicks. */
const GUARD_LIFETIME_MS = 3000;
/** Less movement than this between two frames is a wobble, not travel. */
const STILL_PX = 3;

/** @type {{node: Node | null, box?: DOMRect, hovered: boolean, armedAt: number, verdict: string} | null} */
let guard = null;

/** @param {Event} event */
function onGuardedEvent(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (event.type === 'pointermove') {
    guard.hovered = true;
    return;
  }
  if (!guard.armedAt || performance.now() - guard.armedAt > GUARD_LIFETIME_MS) return;
  guard.verdict ||= guard.node && reaches(guard.node, hitTest(event)) ? 'hit' : 'missed';
  if (guard.verdict === 'hit') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Starts to watch, before the mouse moves. With id 0, any press here is a miss.
 * @param {number} id
 */
export function watchPointer(id) {
  const node = nodeOf(id);
  guard = { node, box: node ? rectsOf(node)[0] : undefined, hovered: false, armedAt: id ? 0 : performance.now(), verdict: '' };
  if (globalThis.onInputEvent && lastRoot === document.documentElement) return;
  globalThis.onInputEvent = onGuardedEvent;
  // document.open() drops the early listeners. Hearing an event twice is harmless.
  lastRoot = document.documentElement;
  for (const type of GUARDED_EVENTS) addEventListener(type, onGuardedEvent, true);
}

/** @type {Element | null} */
let lastRoot = null;

/**
 * After the mouse has moved, checks that the target is still under it, and arms the guard.
 * @param {Point[]} points where the mouse may be, in this document
 * @param {boolean} scrolled whether aiming scrolled, which may make a list recycle its rows
 * @returns {Aim}
 */
export function armGuard(points, scrolled) {
  if (!guard?.node?.isConnected) return { problem: 'gone' };
  const { node, box, hovered } = guard;
  const now = rectsOf(node)[0];
  const moved = box && (!now || distanceBetween(now, box) > STILL_PX);
  if (moved || (scrolled && hasMutated()) || !points.some((point) => reaches(node, hitTest(point)))) return { problem: 'moving' };
  // Just after a scroll, the browser may still route the mouse to another frame.
  if (!hovered && window !== top && canHearEvents() && !isFrame(node)) return { problem: 'moving' };
  guard.armedAt = performance.now();
  return {};
}

/** Lifts the guard, and returns 'hit', 'missed', or '' if no press arrived. */
export function liftGuard() {
  const node = guard?.node;
  const deaf = node && (!canHearEvents() || isFrame(node) || (node instanceof Element && node.matches(':disabled')));
  const verdict = guard?.verdict || (deaf ? 'hit' : '');
  guard = null;
  return verdict;
}

/** @param {Node} node */
function isFrame(node) {
  return node instanceof Element && /^(i?frame|embed|object)$/.test(node.localName);
}

/** In a sandbox without scripts, no listener or timer of ours runs either. */
export function canHearEvents() {
  return !matchMedia('(scripting: none)').matches;
}

/** @type {(a: DOMRect, b: DOMRect) => number} between their centres */
const distanceBetween = (a, b) => Math.hypot(a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2);
