// What a locator stands for, and the waiting and strictness that all its methods share.
import { Failure, hasCode, misuse } from './failure.js';
import { poll, whole } from './host.js';

/** @import { Tab } from './tab.js' */
/** @import { Options, Reply, Text } from './types' */

const EVERY = 1e6;
const STATES = ['attached', 'detached', 'visible', 'hidden'];

/**
 * @param {Text} text
 * @returns {TextPattern}
 */
export function patternOf(text, exact = false) {
  if (text instanceof RegExp) return { text: text.source, flags: text.flags };
  if (typeof text !== 'string' && typeof text !== 'number') throw misuse(`a locator takes a string or a RegExp, not ${text}`,
    'Look for a missing await or argument.');
  return { text: String(text), exact };
}

/**
 * Writes an argument as the script might have.
 * @param {unknown} value
 * @returns {string}
 */
export function written(value) {
  if (typeof value === 'string') return `'${value}'`;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return String(value);
  return `{${Object.entries(value).map(([key, inner]) => `${key}: ${written(inner)}`).join(', ')}}`;
}

export class Query {
  /**
   * @param {Tab} tab
   * @param {{uid?: string, legs: ChainStep[][]}} chain mirrors cdpx.Chain
   */
  constructor(tab, chain = { legs: [[]] }, label = 'page') {
    this.tab = tab;
    this.chain = chain;
    this.label = label;
  }

  /**
   * @param {string} method the one that asked for these steps, with its args
   * @param {unknown[]} args
   * @param {ChainStep[]} steps
   */
  narrow(method, args, steps, { uid, legs } = this.chain) {
    const shown = args.map(written).filter((arg) => arg !== '{}').join(', ');
    return new Query(this.tab, { uid, legs: legs.with(-1, [...legs[legs.length - 1], ...steps]) }, `${this.label}.${method}(${shown})`);
  }

  /** Returns the query for the document inside this iframe. */
  inside() {
    return new Query(this.tab, { uid: this.chain.uid, legs: [...this.chain.legs, []] }, this.label);
  }

  /** Returns the steps, for use within another locator in the same frame. */
  steps() {
    if (this.chain.uid) throw misuse('an aria-ref locator cannot be used inside another', 'Start the outer locator from it.');
    return this.chain.legs[this.chain.legs.length - 1];
  }

  /**
   * Reads a fact of the elements that fit now.
   * @returns {Promise<Reply>} a cdpx.Located
   */
  async all(fact = '', attribute = '', most = EVERY) {
    const ask = () => this.tab.read('script.locate', { chain: this.chain, fact, attribute, most });
    // Unlike an action, a reading that a navigation cut short can be made again.
    return whole(await ask().catch((error) => (hasCode(error, 'NAVIGATION') ? ask() : Promise.reject(error))));
  }

  /** Is all for a method that needs one element. */
  async atMostOne(fact = '', attribute = '') {
    const found = await this.all(fact, attribute, 1);
    if (found.count <= 1) return found;
    const more = found.count > found.labels.length ? '; and more' : '';
    throw new Failure('AMBIGUOUS', `strict mode violation: ${this.label} fits ${found.count} elements: ${found.labels.join('; ')}${more}`,
      'Narrow it with exact: true or filter(), pick with first() or nth(), or use locator(\'aria-ref=UID\').');
  }

  async isVisible() {
    return (await this.presence()) === 'visible';
  }

  async presence() {
    try {
      const { count, facts } = await this.atMostOne('visible');
      return !count ? 'detached' : facts[0] ? 'visible' : 'hidden';
    } catch (error) {
      if (hasCode(error, 'STALE_REF')) return 'detached';
      throw error;
    }
  }

  /**
   * Waits for the one element.
   * @param {Options} options
   */
  one(options, fact = '', attribute = '') {
    const timeout = this.tab.timeoutOf(options);
    return poll(timeout, async () => {
      const found = await this.atMostOne(fact, attribute);
      return found.count ? found : undefined;
    }, () => new Failure('TIMEOUT', `nothing matched ${this.label} within ${timeout} ms`,
      'Return snapshot() to see what the page holds. An iframe needs frameLocator.'));
  }

  /**
   * @param {Options} options
   * @param {string} fact
   */
  async fact(options, fact, attribute = '') {
    return (await this.one(options, fact, attribute)).facts[0];
  }

  /** @param {Options} options */
  async waitFor(options) {
    const [state, timeout] = [options.state ?? 'visible', this.tab.timeoutOf(options)];
    if (!STATES.includes(state)) throw misuse(`there is no state ${written(state)}`, `Use ${STATES.join(', ')}.`);
    let seen = '';
    await poll(timeout, async () => {
      seen = await this.presence();
      return seen === state || (state === 'attached' && seen !== 'detached') || (state === 'hidden' && seen === 'detached') || undefined;
    }, () => new Failure('TIMEOUT', `${this.label} did not become ${state} within ${timeout} ms; it is ${seen}`,
      'Return snapshot() to see what the page holds, or allow a longer timeout.'));
  }

  /**
   * Calls a tool on the one element. If a re-render takes that away first, its successor is looked for.
   * @param {string} tool
   * @param {object} args
   * @param {Options} options
   * @returns {Promise<Reply>}
   */
  async act(tool, args, options) {
    const timeout = this.tab.timeoutOf(options);
    const deadline = Date.now() + (timeout || Infinity);
    for (;;) {
      const { uid } = await this.one(options);
      // An action's own checks take from one second to two minutes.
      const timeoutMs = Math.min(Math.max(deadline - Date.now(), 1000), 120000);
      try {
        return await this.tab.act(tool, { uid, timeoutMs, ...args });
      } catch (error) {
        const undone = hasCode(error, 'STALE_REF') && !String(error).includes('delivered');
        if (!undone || Date.now() > deadline) throw error;
      }
    }
  }
}
