// What the view tells the person about their part.
/** @import { State } from './types.d.ts' */
import { part } from './dom.js';
import { hasKeyboard } from './keyboard.js';
import { canvas } from './picture.js';

export const touchScreen = matchMedia('(pointer: coarse)');

/**
 * Leaves the same text alone, which a screen reader would say again.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const element = part(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/** @param {State} state */
function hintFor(state) {
  if (state.dialog) return 'The page has opened a dialog. Answer it below.';
  if (canvas.hidden) return '';
  if (touchScreen.matches) return hasKeyboard() ? 'What you type goes to the tab.' : 'Tap to take part, swipe to scroll, pinch to zoom.';
  return hasKeyboard() ? 'Your mouse and keys go to the tab. Press Esc twice to let go.' : 'Click in the picture to take part.';
}

/**
 * Says why the person is needed, and why there is no picture or what can be done with the one that there is.
 * @param {State} state
 * @param {string} problem why the last input did nothing, or ''
 */
export function explain(state, problem) {
  const watching = hasKeyboard() && !canvas.hidden ? 'You are taking part' : 'You are watching';
  const role = state.shown ? watching : 'Nothing to watch';
  say('headline', state.waiting ? 'The agent is waiting for you' : role);
  say('hint', problem || `${state.waiting} ${hintFor(state)}`.trim());
  say('notice', state.notice || (canvas.hidden && !state.dialog ? 'Waiting for a picture…' : ''));
  part('guide', HTMLElement).className = state.waiting || problem ? 'urgent' : '';
  document.title = state.waiting ? 'The agent is waiting for you · skiff' : 'skiff live view';
}
