// Playwright's expect. What is asked of a locator or a page is asked again until it holds.
import { Failure, misuse } from './failure.js';
import { host, poll } from './host.js';
import { Locator } from './locator.js';
import { LOCATOR_MATCHERS, PAGE_MATCHERS } from './matchers.js';
import { Page } from './page.js';
import { show } from './show.js';
import { track } from './steps.js';
import { VALUE_MATCHERS, WILDCARDS } from './values.js';

/** @import { Matcher, Options, Verdict } from './types' */

const DEFAULT_TIMEOUT_MS = 5000;
const LONGEST_QUOTE = 600;

/** @param {unknown} value */
function quote(value) {
  const text = typeof value === 'string' ? JSON.stringify(value) : show(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).replace(/[\w-]{1,100}$/, '')}…` : text;
}

/** @param {unknown} value @returns {value is Options} */
const isOptions = (value) => !!value && Object.getPrototypeOf(value) === Object.prototype;

/**
 * @typedef {object} Subject
 * @property {string} label as the script might have written it
 * @property {Record<string, Matcher>} matchers
 * @property {() => unknown} read
 * @property {(args: unknown[]) => number} [timeout] set if the matchers retry
 * @property {string} [message] the script's own words for a failure
 */

/** @param {Subject} subject @returns {object} */
function matchersOf(subject, negated = false) {
  return new Proxy({}, {
    get(_, name) {
      if (typeof name === 'symbol' || name === 'then' || name === 'toJSON') return undefined;
      if (name === 'not') return matchersOf(subject, !negated);
      if (!Object.hasOwn(subject.matchers, name)) throw unknownMatcher(subject, name);
      return (/** @type {unknown[]} */ ...args) => check(subject, name, args, negated, host.caller());
    },
  });
}

/** @param {Subject} subject @param {string} name */
function unknownMatcher({ label, matchers }, name) {
  const known = Object.keys(matchers);
  if (name.startsWith('toThrow')) return new Failure('UNSUPPORTED', `${label} has no ${name}`, 'Use try and catch.');
  const next = name in LOCATOR_MATCHERS ? 'That one takes a locator.' : `It has ${known.join(', ')}.`;
  return new Failure('UNSUPPORTED', `${label} has no ${name}; the nearest is ${host.nearest(name, known)}`, next);
}

/** @param {Subject} subject @param {string} name @param {unknown[]} args @param {boolean} negated @param {string} where */
function check(subject, name, args, negated, where) {
  const label = `${subject.label}${negated ? '.not' : ''}.${name}`;
  /** @type {Verdict} */
  let last;
  const passes = () => last.holds !== negated && !last.absent;
  const failure = (within = '') => new Failure('ASSERTION',
    `${subject.message ? `${subject.message}: ` : ''}${label}(${args.map(quote).join(', ')}) did not hold${within}; `
      + (last.absent ? 'no element fits' : `it saw ${quote(last.saw)}`),
    `Return snapshot() to see what the page holds${within && ', or allow a longer timeout'}.`, where);
  const matcher = subject.matchers[name];
  if (!subject.timeout) {
    last = /** @type {Verdict} */ (matcher(subject.read(), ...args));
    if (!passes()) throw failure();
    return undefined;
  }
  const timeout = subject.timeout(args);
  return track(where, `${label}()`, poll(timeout, async () => {
    last = await matcher(await subject.read(), ...args);
    return passes() || undefined;
  }, () => failure(` within ${timeout} ms`)).then(() => {}));
}

/** @param {unknown[]} args */
const timeoutIn = (args) => args.findLast(isOptions)?.timeout ?? DEFAULT_TIMEOUT_MS;

/** @type {Record<string, Matcher>} */
const FUNCTION_MATCHERS = {
  async toPass(attempt) {
    try {
      await attempt();
      return { holds: true, saw: 'no error' };
    } catch (error) {
      return { holds: false, saw: error };
    }
  },
};

/** @param {unknown} value @param {string} [message] */
function expectOf(value, message) {
  const read = () => value;
  if (value instanceof Promise) throw misuse('expect was given a promise', 'Await it first, or use expect.poll(() => ...).');
  if (value instanceof Locator) {
    return matchersOf({ label: `expect(${value})`, matchers: LOCATOR_MATCHERS, read, timeout: timeoutIn, message });
  }
  if (value instanceof Page) return matchersOf({ label: 'expect(page)', matchers: PAGE_MATCHERS, read, timeout: timeoutIn, message });
  if (typeof value === 'function') {
    return matchersOf({ label: 'expect(function)', matchers: FUNCTION_MATCHERS, read, timeout: timeoutIn, message });
  }
  return matchersOf({ label: 'expect(value)', matchers: VALUE_MATCHERS, read, message });
}

/** @param {() => unknown} read @param {Options} options */
const pollOf = (read, { timeout = DEFAULT_TIMEOUT_MS, message } = {}) => (
  matchersOf({ label: 'expect.poll()', matchers: VALUE_MATCHERS, read, timeout: () => timeout, message }));

export const expect = new Proxy(Object.assign(expectOf, WILDCARDS, { poll: pollOf }), {
  get(known, name) {
    if (typeof name === 'symbol' || name in known || name === 'then' || name === 'toJSON') return Reflect.get(known, name);
    throw new Failure('UNSUPPORTED', `expect.${name} does not exist here`,
      `Use expect(value), within try and catch if the script should go on. expect also has ${Object.keys(known).join(', ')}.`);
  },
});
