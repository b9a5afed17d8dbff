// Date fields that the page draws itself: in segments, or as text with a calendar.
import { isFloating } from '../element/basics.js';
import { closest, descendants, elementById, idOf, squeeze } from '../element/dom.js';
import { SEEN } from '../element/visibility.js';

const DAYS_IN_ANY_MONTH = 28;

/**
 * Returns the year, month and day segments that el is made of, or nothing. Their ranges tell them apart in any language.
 * @param {Element} el
 */
export function dateSegments(el) {
  const segments = [...el.querySelectorAll('[role=spinbutton]')];
  /** @type {(least: number, most: number) => Element[]} */
  const reaching = (least, most) => segments.filter(({ ariaValueMax: max }) => Number(max) >= least && Number(max) <= most);
  const parts = [reaching(1000, Infinity), reaching(12, 12), reaching(DAYS_IN_ANY_MONTH, 31)];
  return segments.length === 3 && parts.every((part) => part.length === 1) ? parts.flat() : [];
}

/** @param {number} id */
export function dateSegmentIds(id) {
  const el = elementById(id);
  return el ? dateSegments(el).map(idOf) : [];
}

/**
 * Returns a segmented field's date as YYYY-MM-DD, or '' if no part of it is set.
 * @param {Element} el
 */
export function segmentedDate(el) {
  const parts = dateSegments(el).map(({ ariaValueText, ariaValueNow, textContent }) => {
    const isSet = ariaValueNow || /\d/.test(ariaValueText ?? textContent ?? '');
    return isSet ? ariaValueNow ?? squeeze(textContent) : '';
  });
  return parts.some(Boolean) ? parts.map((part, i) => part.padStart(i ? 2 : 4, part ? '0' : '_')).join('-') : '';
}

/** Reports whether a month of days floats over the page. */
export function showsCalendar() {
  /** @param {Element} el */
  const dayIn = (el) => (!el.firstElementChild && /^\s*\d\d?\s*$/.test(el.textContent ?? '') ? Number(el.textContent) : 0);
  return [...descendants(document)].some((el) => {
    if (dayIn(el) !== DAYS_IN_ANY_MONTH || !el.checkVisibility(SEEN)) return false;
    const popup = closest(el, isFloating);
    return !!popup && new Set([...descendants(popup)].map(dayIn)).size > DAYS_IN_ANY_MONTH;
  });
}

/**
 * Reports whether Escape in this element might close a dialog around it.
 * @param {number} id
 */
export function isInDialog(id) {
  return closest(elementById(id), (up) => up.matches('dialog,[role=dialog],[role=alertdialog]')) !== null;
}
