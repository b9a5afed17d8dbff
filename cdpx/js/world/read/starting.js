// Tells an application that is still starting from a page that is ready.
import { hasWords, NATIVE_FIELDS } from '../element/basics.js';
import { charactersOf, hasText, partsIn, UNSEEN } from './parts.js';
import { isVisible, SEEN } from '../element/visibility.js';
import { Reading } from './walk.js';

/** A splash screen or an empty shell has fewer elements than this, and fewer characters. */
const SHELL_ELEMENTS = 400;
const SHELL_CHARACTERS = 200;
/** So many placeholders at once stand for the page's content. */
const SKELETON_BOXES = 3;
const USABLE = `${NATIVE_FIELDS},button,[role=button],[contenteditable],canvas,video,iframe`;
const SHELL_PICTURES = 'img,svg,embed,object';
const BUNDLE = 'script[src]';
const BUSY = '[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])';
const SPINNER_NAME = /spin|load|rotat|orbit|skeleton|shimmer|progress/i;
const SAYS_WAIT = /\b(loading|starting|please wait)\b|…|\.\.\./i;

/** Reports whether the page shows a sign of being busy, or next to nothing to read and use. */
export function looksUnstarted() {
  if ([...document.querySelectorAll(BUSY)].some(isVisible) || document.getAnimations().some(isSpinner)) return true;
  const shell = shellIn(document.querySelector('main,[role=main]') ?? document.body);
  return !!shell && (SAYS_WAIT.test(charactersOf(shell)) || !shows(shell, USABLE));
}

/** Reports whether an application shows only a spinner, a skeleton or nothing, while it waits for a socket, a worker or its storage. */
export function isEmptyShell() {
  const spins = document.getAnimations().filter(isSpinner).length;
  if (spins >= SKELETON_BOXES) return true;
  const shell = spins || document.querySelector(BUNDLE) ? shellIn(document.body) : null;
  return !!shell && !shows(shell, USABLE) && (spins > 0 || !(hasText(shell) || shows(shell, SHELL_PICTURES)));
}

/**
 * Returns the reading of content if that has next to nothing to read.
 * @param {Element | null} content
 */
function shellIn(content) {
  if (!content || content.getElementsByTagName('*').length > SHELL_ELEMENTS) return null;
  const { top } = new Reading(content, 'shown');
  return charactersOf(top).replace(/\s+/g, ' ').length > SHELL_CHARACTERS ? null : top;
}

/**
 * @param {Part} top
 * @param {string} selector
 */
function shows(top, selector) {
  return [...partsIn(top)].some(({ el, flags }) => !(flags & UNSEEN) && el.matches(selector));
}

/**
 * A spinner or a skeleton is a box without words that is animated for ever, near the view, and named for what it is or else turning.
 * @param {Animation} animation
 */
export function isSpinner(animation) {
  const { effect } = animation;
  if (!(animation instanceof CSSAnimation) || !(effect instanceof KeyframeEffect) || !effect.target) return false;
  const { target, pseudoElement } = effect;
  if (animation.playState !== 'running' || effect.getComputedTiming().iterations !== Infinity) return false;
  if (!pseudoElement && hasWords(target.textContent)) return false;
  const names = `${animation.animationName} ${target.getAttribute('class')} ${target.getAttribute('data-testid')}`;
  const turns = () => /^rotate\((360deg|1turn)/.test(String(effect.getKeyframes().at(-1)?.transform));
  if (!(SPINNER_NAME.test(names) || turns()) || !target.checkVisibility(SEEN) || !isVisible(target)) return false;
  const { top, bottom } = target.getBoundingClientRect();
  return bottom > 0 && top < 2 * innerHeight; // the end of a feed spins until it is scrolled to
}
