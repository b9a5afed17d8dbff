// Repeated cards as records, and the control that leads to more of them.
import { idOf, parentOf, squeeze } from '../element/dom.js';
import { disclosedValue } from './list.js';
import { nameOf } from '../element/names.js';
import { placeCards } from './scrolled.js';
import { deepText, selectAll, selectorProblem } from '../locate/selector.js';
import { isDisabled } from '../element/states.js';
import { tableExtent, tableRecords } from './tables.js';
import { renderedText } from '../read/text.js';
import { isVisible } from '../element/visibility.js';
import { disclosedAttribute } from '../read/withheld.js';

const ADDRESS_ATTRIBUTE = /^(?:(?:data-(?:lazy-)?)?(?:href|src|url)|action|poster|cite)$/i;
const DISABLED_CLASS = /(?:^|[-_])(?:disabled|inactive)$/i;

/** @typedef {{name: string, selector?: string, attribute?: string, list?: boolean}} RecordField mirrors records.Field */
/** @typedef {{name: string, text?: string | null, list?: string[]}} RecordCell mirrors records.Cell */

/**
 * Mirrors scrape.reading.
 * @param {{selector: string, fields: RecordField[] | null, next: string}} request
 */
export function readRecords({ selector, fields, next }) {
  for (const each of [selector, next, ...(fields ?? []).map((field) => field.selector ?? '')].filter(Boolean)) {
    try {
      selectAll(each, document.createElement('div'));
    } catch (error) {
      return { invalid: each, problem: selectorProblem(error) };
    }
  }
  const matches = selectAll(selector);
  const shown = matches.filter((el) => el.localName === 'html' || isVisible(el));
  /** @type {{el: Element, cells: RecordCell[]}[]} */
  const read = fields?.length
    ? shown.map((el) => ({ el, cells: fields.map((field) => cellOf(el, field)) }))
    : tableRecords(shown, shownValue) ?? shown.map((el) => ({ el, cells: plainCells(el) }));
  const filled = read.filter(({ cells }) => cells.some((cell) => cell.text || cell.list?.length));
  const { box, positions } = placeCards(filled.map(({ el }) => el));
  return {
    hidden: matches.length - shown.length,
    blank: read.length - filled.length,
    cards: filled.map(({ el, cells }, i) => ({ id: idOf(el), key: cardKey(el, cells), cells, ...positions[i] })),
    box,
    ...(read.length ? tableExtent(read.map(({ el }) => el)) ?? setExtent(read[0].el) : {}),
    next: next ? pagerState(next) : '',
  };
}

/**
 * Mirrors scrape.extent.
 * @param {Element} card
 */
function setExtent(card) {
  return { declared: Number.parseInt(card.closest('[aria-setsize]')?.getAttribute('aria-setsize') ?? '', 10) || 0 };
}

/**
 * @param {Element} card
 * @param {RecordField} field
 * @returns {RecordCell}
 */
function cellOf(card, { name, selector, attribute, list }) {
  const matches = selector ? matchesInCard(card, selector) : [card];
  const shown = matches.filter(isVisible);
  const values = (shown.length ? shown : matches).flatMap((el) => (attribute ? attributeValue(el, attribute) : shownValue(el)) ?? []);
  return list ? { name, list: values.filter(Boolean) } : { name, text: values.find(Boolean) ?? values[0] ?? null };
}

/**
 * The card itself counts when nothing in it matches, as with "a@href" on a card that is a link.
 * @param {Element} card
 * @param {string} selector
 */
function matchesInCard(card, selector) {
  const inside = selectAll(selector, card);
  return !inside.length && CSS.supports(`selector(:is(${selector}))`) && card.matches(`:is(${selector})`) ? [card] : inside;
}

/** @param {Element} el */
function shownValue(el) {
  if (el.matches('input,select,textarea')) return (disclosedValue(el) ?? '').toWellFormed();
  const text = renderedText(el);
  return (text || squeeze((el.querySelector('img[alt]') ?? el).getAttribute('alt'))).toWellFormed();
}

/**
 * @param {Element} el
 * @param {string} name
 */
function attributeValue(el, name) {
  const text = disclosedAttribute(el, name)?.trim().toWellFormed();
  return text && ADDRESS_ATTRIBUTE.test(name) ? URL.parse(text, el.baseURI)?.href ?? text : text;
}

/** @param {Element} card */
function plainCells(card) {
  return [cellOf(card, { name: 'text' }), cellOf(card, { name: 'url', selector: 'a[href]', attribute: 'href' })];
}

/**
 * Tells cards apart by all that they hold, since the fields asked for may be alike.
 * @param {Element} card
 * @param {RecordCell[]} cells
 */
function cardKey(card, cells) {
  const links = [card, ...card.querySelectorAll('a[href]')].map((el) => el.getAttribute('href'));
  const content = JSON.stringify([squeeze(deepText(card)), links, cells]);
  let [low, high] = [0, 0];
  for (let i = 0; i < content.length; i++) {
    low = Math.imul(low ^ content.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ content.charCodeAt(i), 0x5bd1e995);
  }
  return `${low},${high}`;
}

/**
 * Mirrors scrape.pagerState. A pager is often shown twice, so matches with one name are one control.
 * @param {string} selector
 */
function pagerState(selector) {
  const shown = selectAll(selector).filter(isVisible);
  if (!shown.length) return 'missing';
  if (new Set(shown.map((el) => nameOf(el) || renderedText(el))).size > 1) return 'ambiguous';
  const [control] = shown;
  const styledOff = [control, parentOf(control)].some((el) => el && [...el.classList].some((name) => DISABLED_CLASS.test(name)));
  return styledOff || isDisabled(control) || control.hasAttribute('disabled') ? 'disabled' : 'ready';
}
