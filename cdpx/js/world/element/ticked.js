// Choices that a page ticks with a class or an icon, and with no ARIA state.
import { isTick } from './basics.js';
import { SEEN } from './visibility.js';

const LISTS = '[role=listbox],[role=menu]';
const TICKED_CLASS = /(^|\s|--|__|\bis-|item-|option-|checkbox-|radio-|switch-)(checked|ticked)(\s|$)/i;
/** In a list of one choice, these mark only where the keyboard is. */
const CHOSEN_CLASS = /(^|\s|--|__|\bis-|item-|option-)(selected|chosen)(\s|$)/i;
const TICK_NAME = /(^|[^a-z])(check|checkmark|checkicon|tick)(?![a-z]|[-_]box)/i;
const TICK_SIGN = /^([✓✔☑]\ufe0f?|check|done)$/u;
const ICONS = 'svg,img,i';
/** A choice with more parts than this is a panel, and an icon in it means something else. */
const MOST_PARTS = 20;

/** The aria-checked that each native tick first had, or null once it has changed. @type {WeakMap<Element, string | null>} */
const firstSaid = new WeakMap();

/**
 * Reports whether a checkbox or a radio is on. A page that cancels the click leaves the native state behind, and keeps
 * aria-checked up to date. Other pages write that attribute once and forget it, so it counts only after it has changed.
 * @param {HTMLInputElement} tick
 */
export function isChecked(tick) {
  const said = tick.ariaChecked;
  if (!said) return tick.checked;
  firstSaid.set(tick, !firstSaid.has(tick) || firstSaid.get(tick) === said ? said : null);
  return firstSaid.get(tick) ? tick.checked : said === 'true';
}

/**
 * Returns the checkbox or radio that el is drawn for: one just before it that is not displayed, and has no label to click.
 * @param {Element} el
 */
function tickDrawnBy(el) {
  const tick = el.previousElementSibling;
  if (!(tick instanceof HTMLInputElement) || !isTick(tick) || tick.checkVisibility() || tick.labels?.length) return null;
  return getComputedStyle(el).cursor === 'pointer' && !el.matches('a,button,input') ? tick : null;
}

/**
 * Is tickDrawnBy the other way round.
 * @param {Element} tick
 */
export function faceOfTick({ nextElementSibling: face }) {
  return face && tickDrawnBy(face) ? face : null;
}

/**
 * Reports whether el is a choice that a person would see as ticked.
 * @param {Element} el
 * @param {string} role
 */
export function looksTicked(el, role) {
  const listed = role === 'option' || role === 'menuitem' || ((role === 'link' || role === 'button') && el.closest(LISTS) !== null);
  if (!listed && role !== 'clickable') return false;
  const classes = el.getAttribute('class') ?? '';
  if (TICKED_CLASS.test(classes) || (role === 'clickable' && tickDrawnBy(el)?.checked)) return true;
  if (CHOSEN_CLASS.test(classes) && !el.hasAttribute('aria-selected') && el.closest('[aria-multiselectable=true]')) return true;
  if (role === 'option' && el.querySelector('input[type=checkbox]:checked')) return true;
  if (el.getAttribute('aria-selected') === 'true' || !showsTick(el)) return false;
  // Among commands that each have an icon, a tick is one more icon, as on "Mark as done".
  return el.closest('[role=listbox]') !== null || peersOfChoice(el).some((peer) => (listed ? !showsIcon(peer) : hidesTick(peer)));
}

/**
 * Reports whether el keeps a tick out of sight, to show it once it is chosen.
 * @param {Element} el
 */
export function hidesTick(el) {
  const ticks = ticksIn(el);
  return ticks.length > 0 && !ticks.some(isInked);
}

/** @param {Element} el */
export function showsTick(el) {
  return ticksIn(el).some(isInked);
}

/** @param {Element} el */
function showsIcon(el) {
  return [...el.querySelectorAll(ICONS), ...ticksIn(el)].some(isInked);
}

/** @param {Element} el */
function peersOfChoice(el) {
  return [...el.parentElement?.children ?? []].filter((peer) => peer !== el && peer.localName === el.localName && peer.role === el.role
    && peer.textContent?.trim());
}

/**
 * Returns the innermost parts of el that are named or written as a tick.
 * @param {Element} el
 */
function ticksIn(el) {
  const parts = el.querySelectorAll('*');
  const ticks = parts.length > MOST_PARTS ? [] : [...parts].filter(isTickIcon);
  return ticks.filter((tick) => !ticks.some((inner) => inner !== tick && tick.contains(inner)));
}

/** @param {Element} el */
function isTickIcon(el) {
  const text = el.textContent?.trim() ?? '';
  if (/^[a-z]+$/.test(text)) return TICK_SIGN.test(text) && /icon|symbol/.test(el.getAttribute('class') ?? ''); // a font draws the word
  if (text) return TICK_SIGN.test(text);
  const sprite = el.querySelector(':scope > use')?.getAttribute('href');
  const names = [sprite, ...['class', 'data-icon', 'data-testid', 'src'].map((name) => el.getAttribute(name)?.slice(0, 200))];
  return el.localName !== 'input' && names.some((name) => TICK_NAME.test(name ?? ''));
}

/**
 * Reports whether an icon draws anything. Many lists keep an empty or transparent slot for it.
 * @param {Element} icon
 * @returns {boolean}
 */
function isInked(icon) {
  const { color, backgroundImage, maskImage } = getComputedStyle(icon);
  const { width, height } = icon.getBoundingClientRect();
  if (!icon.checkVisibility(SEEN) || width < 1 || height < 1 || /^rgba\(.*, 0\)$/.test(color)) return false;
  if (icon.matches('svg,img') || backgroundImage !== 'none' || maskImage !== 'none') return true;
  if (icon.firstElementChild) return [...icon.children].some(isInked);
  return !!icon.textContent?.trim() || /^"[^"]/.test(getComputedStyle(icon, '::before').content);
}
