// The matchers of expect that look at the page once. expect.js repeats them.
import { hasCode, misuse } from './failure.js';
import { queryOf } from './finder.js';
import { addressTest } from './url.js';

/** @import { Locator } from './locator.js' */
/** @import { Page } from './page.js' */
/** @import { Matcher, Options, Text, Verdict } from './types' */

/** @param {string} text */
const squeeze = (text) => text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();

/** @param {string | null} seen @param {Text} wanted @param {Options} options */
function fits(seen, wanted, { ignoreCase = false, part = false, exactSpaces = false } = {}) {
  if (seen === null) return false;
  if (wanted instanceof RegExp) {
    const pattern = new RegExp(wanted, ignoreCase && !wanted.ignoreCase ? `${wanted.flags}i` : wanted.flags);
    return seen.search(pattern) >= 0 || (!exactSpaces && squeeze(seen).search(pattern) >= 0);
  }
  if (typeof wanted !== 'string') throw misuse(`the expected text is ${wanted}, not a string or a RegExp`, 'Put it in quotes.');
  const [text, sought] = [seen, wanted].map((raw) => (exactSpaces ? raw : squeeze(raw)))
    .map((raw) => (ignoreCase ? raw.toLowerCase() : raw));
  return part ? text.includes(sought) : text === sought;
}

/**
 * Tests one fact of a locator's element.
 * @param {Locator} locator
 * @param {string} fact
 * @param {(value: any) => boolean} test
 * @returns {Promise<Verdict>}
 */
async function ofElement(locator, fact, test, attribute = '') {
  const { count, facts } = await queryOf(locator).atMostOne(fact, attribute).catch(noneIfStale);
  return count ? { holds: test(facts[0]), saw: facts[0] } : { holds: false, saw: null, absent: true };
}

/** @param {unknown} error */
function noneIfStale(error) {
  if (!hasCode(error, 'STALE_REF')) throw error;
  return { count: 0, facts: [] };
}

/**
 * Is ofElement for a fact that only some elements have.
 * @param {Locator} locator @param {string} fact @param {(value: any) => boolean} test @param {string} kind
 */
function ofControl(locator, fact, test, kind) {
  return ofElement(locator, fact, (value) => {
    if (value === null) throw misuse(`${locator} is not ${kind}`, 'Return snapshot() to see what it is.');
    return test(value);
  });
}

/** @param {Locator} locator @param {(state: string) => boolean} test @returns {Promise<Verdict>} */
async function ofPresence(locator, test) {
  const state = await queryOf(locator).presence();
  return { holds: test(state), saw: state };
}

/**
 * A list stands for all the locator's elements, in order. If its texts are parts, other elements may lie between.
 * @param {Locator} locator @param {string} fact @param {Text | Text[]} wanted @param {Options} options
 * @returns {Promise<Verdict>}
 */
async function ofTexts(locator, fact, wanted, options, attribute = '') {
  if (!Array.isArray(wanted)) return ofElement(locator, fact, (text) => fits(text, wanted, options), attribute);
  const { facts } = await queryOf(locator).all(fact, attribute);
  let matched = 0;
  for (const text of facts ?? []) {
    if (matched < wanted.length && fits(text, wanted[matched], options)) matched++;
  }
  return { holds: matched === wanted.length && (options.part || matched === (facts ?? []).length), saw: facts };
}

/** @param {Options} options */
const textFact = (options) => (options.useInnerText ? 'innerText' : 'textContent');

/** @param {unknown} wanted */
const isText = (wanted) => typeof wanted === 'string' || wanted instanceof RegExp;

/** @type {Record<string, Matcher>} */
export const LOCATOR_MATCHERS = {
  toBeVisible: (l, { visible = true } = {}) => ofPresence(l, (state) => (state === 'visible') === visible),
  toBeHidden: (l) => ofPresence(l, (state) => state !== 'visible'),
  toBeAttached: (l, { attached = true } = {}) => ofPresence(l, (state) => (state !== 'detached') === attached),
  toBeEnabled: (l, { enabled = true } = {}) => ofElement(l, 'disabled', (disabled) => disabled !== enabled),
  toBeDisabled: (l) => ofElement(l, 'disabled', Boolean),
  toBeEditable: (l, { editable = true } = {}) => ofElement(l, 'editable', (is) => is === editable),
  toBeChecked: (l, { checked = true } = {}) => ofControl(l, 'checked', (is) => is === checked, 'a checkbox or a radio button'),
  toBeFocused: (l) => ofElement(l, 'focused', Boolean),
  toBeEmpty: (l) => ofElement(l, 'empty', Boolean),
  toBeInViewport: async (l, { ratio = 0 } = {}) => (
    { ...await ofElement(l, 'shareInView', (share) => share > 0 && share >= ratio), absent: false }),
  toHaveText: (l, wanted, options = {}) => ofTexts(l, textFact(options), wanted, options),
  toContainText: (l, wanted, options = {}) => ofTexts(l, textFact(options), wanted, { ...options, part: true }),
  toHaveValue: (l, wanted) => ofControl(l, 'value', (value) => fits(value, wanted, { exactSpaces: true }),
    'a field, or it holds a password'),
  toHaveValues: (l, wanted) => ofControl(l, 'options', (/** @type {{value: string, selected: boolean}[]} */ options) => {
    const chosen = options.filter((option) => option.selected);
    return chosen.length === wanted.length && chosen.every((option, i) => fits(option.value, wanted[i], { exactSpaces: true }));
  }, 'a select'),
  toHaveAttribute: (l, name, wanted, options = {}) => ofElement(l, 'attribute',
    (value) => (isText(wanted) ? fits(value, wanted, { ...options, exactSpaces: true }) : value !== null), name),
  toHaveId: (l, wanted) => ofTexts(l, 'attribute', wanted, {}, 'id'),
  toHaveClass: (l, wanted) => ofTexts(l, 'attribute', wanted, {}, 'class'),
  toContainClass: (l, wanted) => ofElement(l, 'attribute',
    (value) => squeeze(wanted).split(' ').every((name) => squeeze(value ?? '').split(' ').includes(name)), 'class'),
  toHaveCSS: (l, name, wanted) => ofElement(l, 'style', (value) => fits(value, wanted), name),
  async toHaveCount(l, wanted) {
    const { count } = await queryOf(l).all().catch(noneIfStale);
    return { holds: count === wanted, saw: count };
  },
};

/** @type {Record<string, Matcher>} */
export const PAGE_MATCHERS = {
  async toHaveTitle(/** @type {Page} */ page, wanted, options = {}) {
    const title = await page.title();
    return { holds: fits(title, wanted, options), saw: title };
  },
  toHaveURL(/** @type {Page} */ page, wanted) {
    const address = page.url();
    return { holds: addressTest(wanted)(address), saw: address };
  },
};
