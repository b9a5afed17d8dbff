// Small questions about elements, styles and text that many modules ask.

export const NATIVE_FIELDS = 'input:not([type=hidden]),select,textarea';

/**
 * @param {unknown} el
 * @returns {el is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextField(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
}

/** @param {Element} el */
export function isTick(el) {
  return el.matches('input[type=checkbox],input[type=radio]');
}

/** @param {string | null | undefined} text */
export function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text ?? '');
}

/** @param {string} display */
export function isInline(display) {
  return display === 'inline' || display === 'contents';
}

/** @param {Element} el */
export function isDisplayed(el) {
  return el.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} el */
export function isLaidOut(el) {
  return el.checkVisibility() || getComputedStyle(el).display === 'contents';
}

/** @param {Element} el */
export function isFloating(el) {
  return /absolute|fixed/.test(getComputedStyle(el).position);
}

/** @param {Element} el */
export function isRootOrBody(el) {
  return el === document.documentElement || el === document.body;
}

/** @param {Element | Document} scope */
export function isAnimating(scope) {
  return scope.getAnimations().some((animation) => animation.playState === 'running');
}

/** @param {KeyframeEffect} effect */
export function animatedProperties(effect) {
  return effect.getKeyframes().flatMap(Object.keys);
}

/** @param {Element} el */
export function mayScrollDown(el) {
  return /auto|scroll/.test(getComputedStyle(el).overflowY);
}

export function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

export function viewportBox() {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}

/**
 * @param {unknown[]} some
 * @param {unknown[]} others
 */
export function areSame(some, others) {
  return some.length === others.length && some.every((one, i) => one === others[i]);
}
