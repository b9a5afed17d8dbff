// What tells a person, or failing that a model, what a control with no name is.
import { hasWords, isTick, NATIVE_FIELDS } from './basics.js';
import { isClobberedForm, isText, joinedText, referenced, squeeze } from './dom.js';
import { LABELABLE } from './names.js';
import { FIELD_ROLES, roleOf, wordSet } from './roles.js';

const TOOLTIP_ATTRIBUTES = `title data-tooltip data-tooltip-content data-original-title data-bs-original-title data-bs-title
  data-tippy-content data-tip`.split(/\s+/);
const LONGEST_CAPTION = 60;
/** How many wrappers may stand between a field and its caption. */
const CAPTION_LEVELS = 3;
const ICON_SET_CLASS = /^(fa|bi|mdi|ti|ri|pi|lucide)-/;
const TELLING_CLASS = /icon|close|clear|remove|delete|arrow|prev|next|toggle|menu|search|handle/i;
/** A build tool's hash says nothing, and a name that held a state would change with it. */
const IDLE_CLASS = /^(css|svelte|jsx)-[a-z]*\d\w*$|-checked$|^ng-/;
/** The first words of the classes that only set a style, as Tailwind's and Bootstrap's do. */
const UTILITY_WORDS = wordSet(`absolute align bg block border cursor d duration fill fixed flex font gap grid group grow h inline items
  justify m max mb me min ml mr ms mt mx my opacity outline overflow p pb pe pl pr ps pt px py relative ring rounded shadow shrink size
  sticky stroke text transition truncate w whitespace z`);
const LONGEST_HINT = 40;

/**
 * Returns the words that a person would call a nameless control by: its tooltip, or the caption beside or over a field.
 * @param {Element} el
 */
export function tooltipOrCaption(el) {
  const wrapper = el.parentElement?.childElementCount === 1 && !hasWords(el.parentElement.textContent) ? [el.parentElement] : [];
  const family = [...withFace(el), ...wrapper];
  const tooltips = family.flatMap((member) => TOOLTIP_ATTRIBUTES.map((name) => member.getAttribute(name)));
  const described = joinedText(referenced(el, 'aria-describedby').filter((source) => source.role === 'tooltip'));
  const isField = el.matches(NATIVE_FIELDS) && FIELD_ROLES.has(roleOf(el));
  return squeeze([...tooltips, described].find(hasWords) ?? (isField ? captionAfterTick(el) || captionBeside(el) || columnOver(el) : ''));
}

/**
 * Returns el and the first elements that draw it. What an option says is not said of its list.
 * @param {Element} el
 */
function withFace(el) {
  return el.localName === 'select' ? [el] : [el, ...[...el.querySelectorAll('*')].slice(0, 5)];
}

/**
 * Returns the heading of the column in which a field has a cell to itself.
 * @param {Element} field
 */
function columnOver(field) {
  const cell = field.closest('td');
  const [row, table] = [cell?.closest('tr'), cell?.closest('table')];
  const headers = (table?.tHead?.rows[0] ?? table?.rows[0])?.cells;
  const header = cell && headers?.length === row?.cells.length ? headers?.[cell.cellIndex] : null;
  if (header?.localName !== 'th' || !hasWords(header.textContent) || header.querySelector(NATIVE_FIELDS)) return '';
  const alone = [...cell?.querySelectorAll(NATIVE_FIELDS) ?? []].every((other) => other === field || !other.checkVisibility());
  return alone && header.innerText.length <= LONGEST_CAPTION ? header.innerText : '';
}

/**
 * Returns the loose words that follow one of a run of ticks, if the run ends in such words rather than starts with them.
 * @param {Element} field
 */
function captionAfterTick(field) {
  if (!isTick(field) || !field.parentElement || isClobberedForm(field.parentElement)) return '';
  /** @param {Element} tick */
  const wordsAfter = ({ nextSibling: next }) => (isText(next) && hasWords(next.data) ? next.data : '');
  const words = wordsAfter(field);
  if (!words || squeeze(words).length > LONGEST_CAPTION) return '';
  let last = field.parentElement.lastElementChild;
  while (last && !isTick(last)) last = last.previousElementSibling;
  return last && wordsAfter(last) ? words : '';
}

/**
 * A caption comes before a field and after a tick, and is the only other thing in their box.
 * @param {Element} field
 */
function captionBeside(field) {
  /** @type {Node} */
  let el = field;
  for (let level = 0; el.parentNode && level < CAPTION_LEVELS; el = el.parentNode, level++) {
    const box = el.parentNode;
    const siblings = [...box.childNodes]
      .filter((node) => node === el || (!/^(#comment|STYLE|SCRIPT)$/.test(node.nodeName) && hasWords(node.textContent)));
    if (siblings.length === 1) continue;
    const caption = siblings[isTick(field) ? 1 : 0];
    if (isClobberedForm(caption) || isClobberedForm(box)) return '';
    const isPlain = isText(caption) || (caption instanceof Element && caption.checkVisibility() && !isMoreThanCaption(caption));
    const alone = siblings.length === 2 && box.querySelectorAll(NATIVE_FIELDS).length === 1;
    return alone && caption !== el && isPlain && squeeze(caption.textContent).length <= LONGEST_CAPTION ? caption.textContent : '';
  }
  return '';
}

/** @param {Element} el */
function isMoreThanCaption(el) {
  const more = 'a,button,h1,h2,h3,[role],[onclick],label[for]';
  return el.matches(more) || el.querySelector(more) !== null;
}

/**
 * Returns the best clue to what a nameless control is: a title or alt inside
 * it, else its id, class, image file or destination.
 * @param {Element} el
 */
export function hintOf(el) {
  const family = withFace(el);
  /** @param {(member: Element) => string | null | undefined} clue */
  const first = (clue) => family.map(clue).find((found) => found?.trim());
  const hint = first((m) => m.getAttribute('aria-label') || m.getAttribute('title') || m.getAttribute('alt')
      || (m.localName === 'title' ? m.textContent : ''))
    ?? first((m) => (LABELABLE.has(m.localName) ? m.getAttribute('name') : ''))
    ?? (/^[a-z][\w-]+$/i.test(el.getAttribute('id') ?? '') ? el.getAttribute('id') : null)
    ?? first((m) => m.getAttribute('data-icon') || spriteName(m))
    ?? first((m) => classesIfAny(m, ICON_SET_CLASS))
    ?? first((m) => classesIfAny(m, TELLING_CLASS))
    ?? first((m) => m.getAttribute('data-testid'))
    ?? first((m) => imageFile(m))
    ?? first(destination)
    ?? first((m) => lastingClasses(m).slice(0, 2).join(' '));
  return squeeze(hint).slice(0, LONGEST_HINT);
}

/**
 * @param {Element} el
 * @param {RegExp} telling
 */
function classesIfAny(el, telling) {
  const names = lastingClasses(el);
  return names.some((name) => telling.test(name)) ? names.slice(0, 3).join(' ') : '';
}

/** @param {Element} el */
function lastingClasses(el) {
  return [...el.classList].filter((name) => !IDLE_CLASS.test(name) && !isUtility(name));
}

/** @param {string} name of a class */
function isUtility(name) {
  return /[:[]/.test(name) || (UTILITY_WORDS.has(name.replace(/^-/, '').split('-')[0]) && !TELLING_CLASS.test(name));
}

/**
 * Returns the path that a link leads to, or its host if that is another.
 * @param {Element} el
 */
function destination(el) {
  if (!(el instanceof HTMLAnchorElement) || !el.host || /^(#|$)/.test(el.getAttribute('href') ?? '')) return '';
  return el.host === location.host ? el.pathname : el.host;
}

/** @param {Element} el */
function imageFile(el) {
  const url = el.getAttribute('src') ?? /url\("([^"]*)"/.exec(getComputedStyle(el).backgroundImage)?.[1] ?? '';
  const file = /^(data|blob):/.test(url) ? '' : url.replace(/[?#].*/, '').replace(/.*\//, '');
  return /sprite/i.test(file) ? '' : file; // a sheet of icons is the same for them all
}

/** @param {Element} el */
function spriteName(el) {
  return el.localName === 'use' ? (el.getAttribute('href') ?? el.getAttribute('xlink:href'))?.replace(/.*#/, '') : '';
}
