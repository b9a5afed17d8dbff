// The matchers of expect for plain values.
import { show } from './show.js';

/** @import { Matcher } from './types' */

/** Stands in an expected value for whatever passes its test. */
class Wildcard {
  #label;

  /** @param {string} label @param {(seen: any) => boolean} test */
  constructor(label, test) {
    this.#label = label;
    this.test = test;
  }

  toJSON() { return this.#label; }
}

/**
 * Compares by content. A property that is undefined counts as absent.
 * @param {any} seen
 * @param {any} wanted
 * @param {boolean} partly whether seen's objects may have more properties
 * @returns {boolean}
 */
function equal(seen, wanted, partly = false) {
  if (wanted instanceof Wildcard) return wanted.test(seen);
  if (Object(seen) !== seen || Object(wanted) !== wanted || typeof seen === 'function') return Object.is(seen, wanted);
  if (seen instanceof Map || seen instanceof Set) {
    const others = wanted instanceof (seen instanceof Map ? Map : Set) ? [...wanted] : null;
    return seen.size === others?.length && [...seen].every((item) => others.some((other) => equal(item, other, partly)));
  }
  if ([Date, RegExp, Error, Map, Set].some((type) => seen instanceof type || wanted instanceof type)) return show(seen) === show(wanted);
  if (Array.isArray(seen) !== Array.isArray(wanted) || (Array.isArray(seen) && seen.length !== wanted.length)) return false;
  return Object.keys(partly ? wanted : { ...seen, ...wanted }).every((key) => equal(seen[key], wanted[key], partly));
}

/** @param {string} text @param {string | RegExp} wanted */
const matches = (text, wanted) => (wanted instanceof RegExp ? text.search(wanted) >= 0 : text.includes(wanted));

/** @type {Record<string, (seen: any, wanted: any) => boolean>} */
const WILDCARD_TESTS = {
  anything: (seen) => seen !== undefined && seen !== null,
  any: (seen, type) => WILDCARD_TESTS.anything(seen, type) && Object(seen) instanceof type,
  stringContaining: (seen, part) => typeof seen === 'string' && seen.includes(part),
  stringMatching: (seen, pattern) => typeof seen === 'string' && seen.search(pattern) >= 0,
  arrayContaining: (seen, /** @type {unknown[]} */ items) => (
    Array.isArray(seen) && items.every((item) => seen.some((other) => equal(other, item)))),
  objectContaining: (seen, part) => Object(seen) === seen && Object.keys(part).every((key) => equal(seen[key], part[key])),
};

/** expect.any and its kin. */
export const WILDCARDS = Object.fromEntries(Object.entries(WILDCARD_TESTS).map(([name, test]) => (
  [name, (/** @type {unknown} */ wanted) => new Wildcard(`${name}(${show(wanted)})`, (seen) => test(seen, wanted))])));

/** @type {Record<string, (value: any, ...args: any[]) => boolean>} */
const TESTS = {
  toBe: Object.is,
  toEqual: (value, wanted) => equal(value, wanted),
  toMatchObject: (value, wanted) => equal(value, wanted, true),
  toBeTruthy: (value) => !!value,
  toBeFalsy: (value) => !value,
  toBeNull: (value) => value === null,
  toBeUndefined: (value) => value === undefined,
  toBeDefined: (value) => value !== undefined,
  toBeNaN: Number.isNaN,
  toBeInstanceOf: (value, type) => value instanceof type,
  toBeGreaterThan: (value, bound) => value > bound,
  toBeGreaterThanOrEqual: (value, bound) => value >= bound,
  toBeLessThan: (value, bound) => value < bound,
  toBeLessThanOrEqual: (value, bound) => value <= bound,
  toBeCloseTo: (value, wanted, digits = 2) => Math.abs(value - wanted) < 10 ** -digits / 2,
  toContain: (value, item) => (typeof value === 'string' ? value : [...value]).includes(item),
  toContainEqual: (value, item) => [...value].some((other) => equal(other, item)),
  toHaveLength: (value, length) => value.length === length,
  toMatch: matches,
  toBeOK: (response) => response.ok(),
  toHaveProperty(value, path, ...wanted) {
    const keys = Array.isArray(path) ? path : path.split(/[.[\]]/).filter(Boolean);
    const found = keys.reduce((/** @type {any} */ inner, /** @type {string} */ key) => inner?.[key], value);
    return wanted.length ? equal(found, wanted[0]) : found !== undefined;
  },
};

/** @type {Record<string, Matcher>} */
export const VALUE_MATCHERS = Object.fromEntries(Object.entries({ ...TESTS, toStrictEqual: TESTS.toEqual }).map(([name, test]) => (
  [name, (value, ...args) => ({ holds: test(value, ...args), saw: value })])));
