// Watches what is dragged over this document, and dropped on it.
import { isRootOrBody } from '../element/basics.js';
import { closest, elementById } from '../element/dom.js';
import { SLACK_PX } from '../element/scrollers.js';

/** @type {DragEvent | null} */
let lastDragOver = null;

/** @param {DragEvent} event */
function noteDragOver(event) {
  lastDragOver = event;
}

export function watchDrag() {
  lastDragOver = null;
  addEventListener('dragover', noteDragOver, true);
}

/** Stops watching, and returns whether the page offered to take a drop, which it does by cancelling dragover. */
export function dragWasWelcome() {
  removeEventListener('dragover', noteDragOver, true);
  return lastDragOver?.defaultPrevented === true;
}

let nativeDrag = { started: false, dropped: false };
addEventListener('dragstart', (event) => {
  // The page may yet cancel it, and drag with pointer events instead.
  setTimeout(() => { nativeDrag.started ||= !event.defaultPrevented; });
}, true);
addEventListener('drop', () => { nativeDrag.dropped = true; }, true);

/** Returns, and forgets, whether a drag of the browser's began here, and whether one was dropped here. Mirrors action.nativeDrag. */
export function takeNativeDrag() {
  const seen = nativeDrag;
  nativeDrag = { started: false, dropped: false };
  return seen;
}

/**
 * Reports whether an element is larger than the window, or than a box that crops it, so that no scrolling shows all of it.
 * @param {number} id
 */
export function outgrowsView(id) {
  const el = elementById(id);
  if (!el) return false;
  const { width, height } = el.getBoundingClientRect();
  const crops = (/** @type {Element} */ box) => box !== el && !isRootOrBody(box) && getComputedStyle(box).overflow !== 'visible'
    && (width > box.clientWidth + SLACK_PX || height > box.clientHeight + SLACK_PX);
  return width > innerWidth || height > innerHeight || closest(el, crops) !== null;
}
