// Cumulative layout shift, and what caused it.
import { isFloating } from '../world/element/basics.js';
import { elementOf, idOf, parentOf } from '../world/element/dom.js';
import { entriesOf } from './entries.js';

// The figure is that of the worst burst of shifts.
const LONGEST_PAUSE_MS = 1000;
const LONGEST_BURST_MS = 5000;
/** Room for the gap that a box keeps from its neighbours. */
const GAP_PX = 8;

/** Mirrors vitals.shiftTiming. */
export function layoutShift() {
  let worst = { score: 0, shifts: /** @type {ShiftEntry[]} */ ([]) };
  let burst = worst;
  for (const shift of entriesOf('layout-shift').filter(({ hadRecentInput }) => !hadRecentInput)) {
    const [first, last] = [burst.shifts[0], burst.shifts.at(-1)];
    const continues = last && shift.startTime - last.startTime < LONGEST_PAUSE_MS && shift.startTime - first.startTime < LONGEST_BURST_MS;
    if (!continues) burst = { score: 0, shifts: [] };
    burst.shifts.push(shift);
    burst.score += shift.value;
    if (burst.score > worst.score) worst = burst;
  }
  const [largest] = worst.shifts.toSorted((a, b) => b.value - a.value);
  const moves = (largest?.sources ?? []).flatMap((source) => moveOf(source) ?? []);
  return { score: worst.score, at: largest?.startTime, ...(moves.find(({ pusher }) => pusher) ?? moves[0]) };
}

/** @param {ShiftSource} source */
function moveOf({ node, previousRect, currentRect }) {
  const moved = node?.isConnected && elementOf(node);
  if (!moved) return null;
  // The entry has no place for what was pushed out of the viewport.
  const top = currentRect.height ? currentRect.top : moved.getBoundingClientRect().top + scrollY;
  const pusher = top > previousRect.top && boxOfHeightBefore(moved, top - previousRect.top);
  return { moved: idOf(moved), pusher: pusher ? idOf(pusher) : 0 };
}

/**
 * The browser says only what moved. A box above it that is as high as the move was long is the likely cause.
 * @param {Element} moved
 * @param {number} height
 */
function boxOfHeightBefore(moved, height) {
  for (let el = /** @type {Element | null} */ (moved); el; el = parentOf(el)) {
    for (let before = el.previousElementSibling; before; before = before.previousElementSibling) {
      const found = boxOfHeightIn(before, height);
      if (found) return found;
    }
  }
  return null;
}

/**
 * Returns the innermost box in the flow that takes up that height.
 * @param {Element} el
 * @param {number} height
 * @returns {Element | null}
 */
function boxOfHeightIn(el, height) {
  const own = el.getBoundingClientRect().height;
  const { marginTop, marginBottom } = getComputedStyle(el);
  if (!own || own + parseFloat(marginTop) + parseFloat(marginBottom) + GAP_PX < height || isFloating(el)) return null;
  for (const child of el.children) {
    const inner = boxOfHeightIn(child, height);
    if (inner) return inner;
  }
  return own - GAP_PX <= height || (el.matches('img,video,iframe') && !el.hasAttribute('height')) ? el : null;
}
