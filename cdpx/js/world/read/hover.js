// Controls that a row shows only while the pointer is on it.
import { closest, elementById, idOf, squeeze } from '../element/dom.js';
import { oncePerEdition, sheetsOf, someStyleRule } from '../element/sheets.js';

const REVEALING = ['display', 'visibility', 'opacity', 'position', 'left', 'clip'];
const HOVER_CONTROLS = 'a[href],button,input,[role=button],[role=link],[onclick]';
/** What opens under the pointer in these is a menu of the site's, which would swamp the outline. */
const MENUS = 'nav,header,[role=navigation],[role=menubar],[role=menu],[role=tooltip]';
const MOST_HOVER_CONTROLS = 10;
/** With more text than this around its links, a box is a tooltip. */
const LONGEST_HOVER_TEXT = 40;

/** Each sheet's rules that show something within a hovered element, as selectors of the two. */
const hoverRulesOf = oncePerEdition((sheet) => {
  /** @type {[string, string][]} */
  const pairs = [];
  someStyleRule(sheet, (selector, { style }) => {
    if (selector.includes(':hover') && reveals(style)) pairs.push(...hoverPairs(selector));
    return false;
  });
  return pairs;
});

/**
 * Returns the row whose hovering would show box, a hidden box with a few controls, or null.
 * @param {Element} box
 */
export function rowThatShows(box) {
  const controls = box.matches(HOVER_CONTROLS) ? 1 : box.firstElementChild ? box.querySelectorAll(HOVER_CONTROLS).length : 0;
  if (controls === 0 || controls > MOST_HOVER_CONTROLS || box.closest(MENUS)) return null;
  const root = /** @type {Document | ShadowRoot} */ (box.getRootNode());
  for (const [host, shown] of sheetsOf(root).flatMap(hoverRulesOf)) {
    const row = box.matches(shown) && box.parentElement?.closest(host);
    if (row && isOneOfRows(row) && !(box.matches('ul,ol') && row.matches('li'))) return isTooltip(box) ? null : row;
  }
  return null;
}

/**
 * Returns the id of what must be hovered for an element to show, or 0.
 * @param {number} id
 */
export function hoverFirst(id) {
  /** @type {Element | null} */
  let row = null;
  closest(elementById(id), (box) => (row = rowThatShows(box)));
  return row ? idOf(row) : 0;
}

/** @param {Element} box */
function isTooltip(box) {
  const controls = [...box.querySelectorAll(HOVER_CONTROLS)];
  if (box.matches(HOVER_CONTROLS) || !controls.every((control) => control.matches('a[href]'))) return false;
  return controls.reduce((left, link) => left - squeeze(link.textContent).length, squeeze(box.textContent).length) > LONGEST_HOVER_TEXT;
}

/** @param {Element} el */
function isOneOfRows(el) {
  const isTwin = (/** @type {Element | null} */ other) => other?.localName === el.localName && other.classList[0] === el.classList[0];
  return el.matches('tr,td,li,article,[role=row],[role=listitem],[role=treeitem]') || isTwin(el.nextElementSibling)
    || isTwin(el.previousElementSibling);
}

/** @param {CSSStyleDeclaration} style */
function reveals(style) {
  return REVEALING.some((name) => !/^(|none|hidden)$/.test(style.getPropertyValue(name))) && style.opacity !== '0';
}

/**
 * @param {string} selectors
 * @returns {[string, string][]}
 */
function hoverPairs(selectors) {
  // Utility classes write ".shown:is(:where(.group):hover *)".
  const written = selectors.replace(/^(.+):is\((.+):hover \*\)$/, '$2:hover $1');
  return written.split(/,(?![^(]*\))/).flatMap((selector) => {
    const [, host, rest] = /^(.*?):hover((?:[.#[:]\S*)? [^+~].*)$/.exec(selector.trim()) ?? [];
    return host && !rest.includes('::') && CSS.supports(`selector(${host})`) ? [[host, host + rest]] : [];
  });
}
