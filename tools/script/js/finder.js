// The methods that make locators, which pages, locators and frame locators share.
import { misuse } from './failure.js';
import { patternOf } from './query.js';

/** @import { Locator } from './locator.js' */
/** @import { Query } from './query.js' */
/** @import { Options, PageCode, Text } from './types' */

const ROLE_STATES = ['checked', 'disabled', 'expanded', 'level', 'pressed', 'selected'];

/** @type {WeakMap<Finder, Query>} Kept here, so that scripts see only Playwright's members. */
const queries = new WeakMap();

/** @param {Finder} finder */
export function queryOf(finder) {
  const query = queries.get(finder);
  if (!query) throw misuse(`${finder} is not a locator`, 'Make one with page.locator or page.getByRole.');
  return query;
}

/**
 * @param {Options} options
 * @returns {ChainStep[]}
 */
export function filterSteps(options) {
  return Object.entries(options).filter(([, value]) => value !== undefined).map(([kind, value]) => {
    if (kind === 'hasText' || kind === 'hasNotText') return { kind, pattern: patternOf(value) };
    if (kind === 'has' || kind === 'hasNot') return { kind, steps: queryOf(value).steps() };
    if (kind === 'visible') return { kind, visible: !!value };
    throw misuse(`a locator has no filter ${kind}`, 'Use hasText, hasNotText, has, hasNot or visible.');
  });
}

export class Finder {
  #wrap;

  /**
   * @param {Query} query
   * @param {(query: Query) => Locator} wrap
   */
  constructor(query, wrap) {
    queries.set(this, query);
    this.#wrap = wrap;
  }

  /** @param {string} method @param {unknown[]} args @param {ChainStep[]} steps */
  #narrow(method, args, ...steps) { return this.#wrap(queryOf(this).narrow(method, args, steps)); }

  /** @param {string} method @param {string} name @param {Text} text @param {Options} options */
  #byAttribute(method, name, text, options, exact = options.exact) {
    return this.#narrow(method, [text, options], { kind: 'attribute', name, pattern: patternOf(text, exact) });
  }

  /** @param {string | Locator} selector @param {Options} options @returns {Locator} */
  locator(selector, options = {}) {
    const [args, filters] = [[selector, options], filterSteps(options)];
    if (typeof selector !== 'string') {
      return this.#narrow('locator', args, { kind: 'inside', steps: queryOf(selector).steps() }, ...filters);
    }
    const [, uid, rest = selector] = /^\s*(?:aria-ref=)?(ax-\d+)\s*(?:>>|$)(.*)$/s.exec(selector) ?? [];
    /** @type {ChainStep[]} */
    const steps = uid && !rest ? filters : [{ kind: 'selector', selector: rest }, ...filters];
    return this.#wrap(queryOf(this).narrow('locator', args, steps, uid ? { uid, legs: [[]] } : undefined));
  }

  /** @param {string} role @param {Options} options */
  getByRole(role, options = {}) {
    const { name, exact, includeHidden, ...states } = options;
    const unknown = Object.keys(states).find((key) => !ROLE_STATES.includes(key));
    if (unknown) throw misuse(`getByRole has no option ${unknown}`,
      `Use name, exact, includeHidden, ${ROLE_STATES.join(', ')}, or filter().`);
    return this.#narrow('getByRole', [role, options], {
      kind: 'role', role: String(role).toLowerCase(), name: name === undefined ? name : patternOf(name, exact), includeHidden, states,
    });
  }

  /** @param {Text} text @param {Options} options */
  getByText(text, options = {}) {
    return this.#narrow('getByText', [text, options], { kind: 'text', pattern: patternOf(text, options.exact) });
  }
  /** @param {Text} text @param {Options} options */
  getByLabel(text, options = {}) {
    return this.#narrow('getByLabel', [text, options], { kind: 'label', pattern: patternOf(text, options.exact) });
  }
  /** @param {Text} text @param {Options} options */
  getByPlaceholder(text, options = {}) { return this.#byAttribute('getByPlaceholder', 'placeholder', text, options); }
  /** @param {Text} text @param {Options} options */
  getByAltText(text, options = {}) { return this.#byAttribute('getByAltText', 'alt', text, options); }
  /** @param {Text} text @param {Options} options */
  getByTitle(text, options = {}) { return this.#byAttribute('getByTitle', 'title', text, options); }
  /** @param {Text} id */
  getByTestId(id) { return this.#byAttribute('getByTestId', 'data-testid', id, {}, true); }
  /** @param {string} selector */
  frameLocator(selector) { return this.locator(selector).contentFrame(); }

  // Locators stand in for Playwright's element handles.

  /** @param {string} selector */
  async $(selector) { return (await this.locator(selector).count()) ? this.locator(selector).first() : null; }
  /** @param {string} selector */
  $$(selector) { return this.locator(selector).all(); }
  /** @param {string} selector @param {PageCode} code @param {unknown} [arg] */
  $eval(selector, code, arg) { return this.locator(selector).first().evaluate(code, arg); }
  /** @param {string} selector @param {PageCode} code @param {unknown} [arg] */
  $$eval(selector, code, arg) { return this.locator(selector).evaluateAll(code, arg); }

  /** @param {string} selector @param {Options} options */
  async waitForSelector(selector, options = {}) {
    const all = this.locator(selector);
    const first = options.strict ? all : (/tached$/.test(options.state) ? all : all.filter({ visible: true })).first();
    await first.waitFor(options);
    return options.state === 'hidden' || options.state === 'detached' ? null : first;
  }

  toString() { return queryOf(this).label; }
  toJSON() { return this.toString(); }
}
