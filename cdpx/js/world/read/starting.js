// Tells an application that is still starting from a page that is ready.
import { hasWords, NATIVE_FIELDS } from '../element/basics.js';
import { charactersOf, partsIn, UNSEEN } from './parts.js';
import { isVisible } from '../element/visibility.js';
import { Reading } from './walk.js';

/** A splash screen or an empty shell has fewer elements than this, and fewer characters. */
const SHELL_ELEMENTS = 400;
const SHELL_CHARACTERS = 200;
const USABLE = `${NATIVE_FIELDS},button,[role=button],[contenteditable],canvas,video,iframe`;
const BUSY = '[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])';
const SAYS_WAIT = /\b(loading|starting|please wait)\b|…|\.\.\./i;

/** Reports whether the page shows a sign of being busy, or next to nothing to read and use. */
export function looksUnstarted() {
  if ([...document.querySelectorAll(BUSY)].some(isVisible) || document.getAnimations().some(isSpinner)) return true;
  const content = document.querySelector('main,[role=main]') ?? document.body;
  if (!content || content.getElementsByTagName('*').length > SHELL_ELEMENTS) return false;
  const { top } = new Reading(content, 'shown');
  const text = charactersOf(top).replace(/\s+/g, ' ');
  if (text.length > SHELL_CHARACTERS) return false;
  return SAYS_WAIT.test(text) || ![...partsIn(top)].some(({ el, flags }) => !(flags & UNSEEN) && el.matches(USABLE));
}

/**
 * A spinner or a skeleton is a box without words that is animated for ever, and named for what it is.
 * @param {Animation} animation
 */
function isSpinner(animation) {
  const { effect } = animation;
  if (!(animation instanceof CSSAnimation) || !(effect instanceof KeyframeEffect) || !effect.target) return false;
  if (effect.getComputedTiming().iterations !== Infinity || hasWords(effect.target.textContent)) return false;
  const names = `${animation.animationName} ${effect.target.getAttribute('class')}`;
  return /spin|load|rotat|orbit|skeleton|shimmer|progress/i.test(names) && isVisible(effect.target);
}
