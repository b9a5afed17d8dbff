// Date and time fields that the page draws itself: in segments, or as text with a calendar.
import { isFloating } from '../element/basics.js';
import { closest, descendants, elementById, idOf, squeeze } from '../element/dom.js';
import { SEEN } from '../element/visibility.js';

const OPEN_PICKER = '[aria-haspopup=dialog][aria-expanded=true]';
const DAYS_IN_ANY_MONTH = 28;

/**
 * Returns the segments of the date or the time that el is made of, or nothing. Their ranges tell them apart in any language.
 * The year and the month come first, since they decide which days there are.
 * @param {Element} el
 * @returns {{el: Element, layout: string}[]} each with its layout in Go's time package
 */
export function segmentsOf(el) {
  const all = [...el.querySelectorAll('[role=spinbutton]')];
  const periods = all.filter(({ ariaValueMax, textContent }) => ariaValueMax === '1' || /^\s*[ap]\.?\s?m/i.test(textContent ?? ''));
  /** @type {(least: number, most: number) => Element[]} */
  const reaching = (least, most) => all.filter((one) => !periods.includes(one))
    .filter(({ ariaValueMax: max }) => Number(max) >= least && Number(max) <= most);
  const [minutes, seconds] = reaching(59, 59);
  const parts = minutes
    ? [[periods.length ? '03' : '15', reaching(11, 24)], ['04', [minutes]], ['05', seconds ? [seconds] : []], ['PM', periods]]
    : [['2006', reaching(1000, Infinity)], ['01', reaching(12, 12)], ['02', reaching(DAYS_IN_ANY_MONTH, 31)]];
  const present = /** @type {[string, Element[]][]} */ (parts).filter(([layout, found]) => found.length || !/05|PM/.test(layout));
  const fits = present.length === all.length && present.every(([, found]) => found.length === 1);
  return fits ? present.map(([layout, [segment]]) => ({ el: segment, layout })) : [];
}

/** @param {number} id */
export function describeSegments(id) {
  const field = elementById(id);
  return field ? segmentsOf(field).map(({ el, layout }) => ({ id: idOf(el), layout })) : [];
}

/**
 * Returns a segmented field's value as a native one would hold it, or '' if no part of it is set.
 * @param {Element} field
 */
export function segmentedValue(field) {
  const segments = segmentsOf(field);
  const period = segments.find(({ layout }) => layout === 'PM')?.el.textContent ?? '';
  const parts = segments.filter(({ layout }) => layout !== 'PM').map(({ el: { ariaValueText, ariaValueNow, textContent }, layout }) => {
    if (!ariaValueNow && !/\d/.test(ariaValueText ?? textContent ?? '')) return '_'.repeat(layout.length);
    const number = Number(ariaValueNow ?? squeeze(textContent));
    return String(layout === '03' ? number % 12 + (/p/i.test(period) ? 12 : 0) : number).padStart(layout.length, '0');
  });
  const value = segments[0]?.layout === '2006' ? parts.join('-') : parts.join(':').replace(/(?<=:..):00$/, '');
  return /\d/.test(value) ? value : '';
}

/**
 * Reports whether a field says that its picker is open, or a month of days floats over the page.
 * @param {number} id
 */
export function showsCalendar(id) {
  if (elementById(id)?.matches(OPEN_PICKER)) return true;
  /** @param {Element} el */
  const dayIn = (el) => (!el.firstElementChild && /^\s*\d\d?\s*$/.test(el.textContent ?? '') ? Number(el.textContent) : 0);
  return [...descendants(document)].some((el) => {
    if (dayIn(el) !== DAYS_IN_ANY_MONTH || !el.checkVisibility(SEEN)) return false;
    const popup = closest(el, isFloating);
    return !!popup && new Set([...descendants(popup)].map(dayIn)).size > DAYS_IN_ANY_MONTH;
  });
}

/**
 * Reports whether a field belongs to a picker. If so, the page will hear the next Tab, but the focus will not move on to another field.
 * @param {number} id
 */
export function stayAtTab(id) {
  if (!elementById(id)?.closest('[aria-haspopup=dialog]')) return false;
  const pressed = new AbortController();
  addEventListener('keydown', (event) => { if (event.key === 'Tab') event.preventDefault(); }, { signal: pressed.signal });
  addEventListener('keyup', () => pressed.abort(), { capture: true, once: true });
  return true;
}

/**
 * Reports whether a field says that its picker is open, and lies in no form that Enter might submit.
 * @param {number} id
 */
export function awaitsEnter(id) {
  const el = elementById(id);
  return !!el?.matches(OPEN_PICKER) && !closest(el, (up) => up.localName === 'form');
}

/**
 * Reports whether Escape in this element might close a dialog around it.
 * @param {number} id
 */
export function isInDialog(id) {
  return closest(elementById(id), (up) => up.matches('dialog,[role=dialog],[role=alertdialog]')) !== null;
}
