// Rules for what the keyboard reaches.
import { isViewportBox } from '../world/element/visibility.js';
import { FLATTENING, WIDGETS } from './aria.js';
import { isSeen } from './drawn.js';
import { isComboboxPopup } from './subjects.js';

/** @import { Rule, Subject, Survey } from './subjects.js' */

/** Less than about a line of text out of sight is only slack in the layout. */
const SCROLL_SLACK_PX = 13;

/** @param {Survey} survey */
function showsDialog({ subjects }) {
  return subjects.some((subject) => /dialog$/.test(subject.role) && subject.spoken && isSeen(subject));
}

/** @param {Subject} subject */
function focusInSilence(subject) {
  // An open dialog hides the rest of the page in this way, and keeps the focus to itself.
  if (!subject.unspoken || subject.parent?.unspoken || subject.survey.once(showsDialog)) return false;
  // A stop that nobody can point at is there to hand the focus on.
  const isStop = (/** @type {Subject} */ { tabbable, style }) => tabbable && style.pointerEvents !== 'none';
  const reached = isStop(subject) ? subject : subject.find(isStop);
  return reached && `is aria-hidden, but Tab reaches ${reached === subject ? 'it' : `its ${reached}`}`;
}

/** @param {Subject} subject */
function nestedControl(subject) {
  const inner = FLATTENING.has(subject.role) && subject.find(({ focusable, role }) => focusable && WIDGETS.has(role));
  return inner && `holds ${inner}, which a screen reader does not announce inside a ${subject.role}`;
}

/** @param {Subject} subject */
function unreachableScrolling(subject) {
  const { el, style } = subject;
  const down = /auto|scroll/.test(style.overflowY) && el.scrollHeight > el.clientHeight + SCROLL_SLACK_PX;
  const across = /auto|scroll/.test(style.overflowX) && el.scrollWidth > el.clientWidth + SCROLL_SLACK_PX;
  if ((!down && !across) || isViewportBox(el) || el.matches('select,textarea') || isComboboxPopup(subject)) return false;
  if (subject.tabbable || subject.find((inner) => inner.tabbable)) return false;
  const edges = el.getBoundingClientRect();
  /** @param {Subject} inner */
  const hasContentBeyond = (inner) => {
    if (!inner.texts.length && !inner.el.matches('img,svg,canvas,video')) return false;
    const box = inner.el.getBoundingClientRect();
    return box.top < edges.top - 1 || box.left < edges.left - 1 || box.bottom > edges.bottom + 1 || box.right > edges.right + 1;
  };
  return (subject.texts.length > 0 || !!subject.find(hasContentBeyond)) && 'scrolls, but Tab reaches nothing in it; add tabindex="0"';
}

/** @param {Survey} survey */
function byAccessKey({ subjects }) {
  return Map.groupBy(subjects.filter(({ el, usable }) => usable && el.getAttribute('accesskey')), ({ el }) => el.getAttribute('accesskey'));
}

/** @param {Subject} subject */
function sharedAccessKey(subject) {
  const [first, second] = subject.survey.once(byAccessKey).get(subject.el.getAttribute('accesskey')) ?? [];
  return subject === first && second && `shares its accesskey with ${second}`;
}

/** @type {Rule[]} */
export const KEYBOARD_RULES = [
  { id: 'aria-hidden-focus', impact: 'serious', check: focusInSilence, unspokenToo: true },
  { id: 'nested-interactive', impact: 'serious', check: nestedControl },
  { id: 'scrollable-region-focusable', impact: 'serious', check: unreachableScrolling },
  { id: 'tabindex', impact: 'serious', check: ({ el }) => Number(el.getAttribute('tabindex')) > 0 && 'has a tabindex above 0' },
  { id: 'accesskeys', impact: 'serious', check: sharedAccessKey },
];
