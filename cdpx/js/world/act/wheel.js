// Finds where scrolling takes a turn of the mouse wheel, since the page moves its content itself.
import { isRootOrBody, pageScroller } from '../element/basics.js';
import { closest, elementById, hitTest } from '../element/dom.js';
import { editorTextBox } from '../element/editors.js';
import { Listens, listensFor } from '../element/listeners.js';
import { hasTravel, scrollingArea } from './scroll.js';

let reacted = false;
const changes = new MutationObserver(() => { reacted = true; });
addEventListener('scroll', () => { reacted = true; }, { capture: true, passive: true });

/**
 * Reports whether only the wheel can scroll an element, or for id 0 the middle of the view.
 * @param {number} id
 */
export function needsWheel(id) {
  const el = id ? elementById(id) : hitTest({ x: innerWidth / 2, y: innerHeight / 2 });
  if (id && editorTextBox(el)) return true;
  if (!el || el.matches('iframe,frame,embed,object')) return false;
  const nearest = closest(el, (up) => hasTravel(up) || (id !== 0 && handlesWheel(up)));
  return nearest ? !hasTravel(nearest) : scrollingArea() === 0;
}

/**
 * A framework listens for the wheel at its root, which holds all that the page scrolls.
 * @param {Element} el
 */
function handlesWheel(el) {
  return listensFor(el, Listens.wheel) && !isRootOrBody(el) && el.clientHeight < pageScroller().scrollHeight * 0.9;
}

export function watchWheel() {
  reacted = false;
  changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Stops watching, and returns whether anything scrolled or changed. */
export function wheelHadEffect() {
  changes.disconnect();
  return reacted;
}
