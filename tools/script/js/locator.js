// Playwright's Locator. Each action finds its one element, and calls a tool with the uid.
import { Failure, hasCode, misuse } from './failure.js';
import { filterSteps, Finder, queryOf } from './finder.js';
import { host } from './host.js';
import { unsupportedOption } from './options.js';
import { publish } from './steps.js';

/** @import { Query } from './query.js' */
/** @import { Options, PageCode } from './types' */
/** @typedef {string | {value?: string, label?: string, index?: number}} Choice */

/** A button held down for longer makes a long press, which is no click. */
const LONGEST_CLICK_MS = 300;

/** @param {Query} query @returns {Locator} */
export const locatorFor = (query) => new Locator(query);

/** @param {string} key */
export const chordOf = (key) => String(key).replace(/\b(?:Key|Digit)(\w)\b/g, (_, letter) => letter.toLowerCase());

/** @param {unknown} text */
export function textOf(text) {
  if (typeof text === 'string' || typeof text === 'number') return String(text);
  throw misuse(`the text to enter is ${text}, not a string`, 'Look for a missing await or argument.');
}

class FrameLocator extends Finder {}

export class Locator extends Finder {
  #query;

  /** @param {Query} query */
  constructor(query) {
    super(query, locatorFor);
    this.#query = query;
  }

  /** @param {string} method @param {unknown[]} args @param {ChainStep[]} steps */
  #narrow(method, args, ...steps) { return new Locator(this.#query.narrow(method, args, steps)); }

  first() { return this.#narrow('first', [], { kind: 'nth', index: 0 }); }
  last() { return this.#narrow('last', [], { kind: 'nth', index: -1 }); }
  /** @param {number} index */
  nth(index) {
    if (!Number.isInteger(index)) throw misuse(`nth takes a whole number, not ${index}`, 'Count from 0, or from -1 for the last.');
    return this.#narrow('nth', [index], { kind: 'nth', index });
  }

  /** @param {Options} options */
  filter(options = {}) { return this.#narrow('filter', [options], ...filterSteps(options)); }
  /** @param {Locator} other */
  and(other) { return this.#narrow('and', [other], { kind: 'and', steps: queryOf(other).steps() }); }
  /** @param {Locator} other */
  or(other) { return this.#narrow('or', [other], { kind: 'or', steps: queryOf(other).steps() }); }
  contentFrame() { return new FrameLocator(this.#query.narrow('contentFrame', [], []).inside(), locatorFor); }
  page() { return this.#query.tab.page; }

  // Reading

  /** @returns {Promise<number>} */
  async count() { return (await this.#query.all()).count; }
  async all() { return Array.from({ length: await this.count() }, (_, index) => this.nth(index)); }
  async allTextContents() { return (await this.#query.all('textContent')).facts; }
  async allInnerTexts() { return (await this.#query.all('innerText')).facts; }
  textContent(options = {}) { return this.#query.fact(options, 'textContent'); }
  innerText(options = {}) { return this.#query.fact(options, 'innerText'); }
  async innerHTML(options = {}) { return (await this.#query.fact(options, 'outerHTML')).replace(/^<(?:[^>"]|"[^"]*")*>|<\/[^<>]+>$/g, ''); }
  /** @param {string} name */
  getAttribute(name, options = {}) { return this.#query.fact(options, 'attribute', name); }
  boundingBox(options = {}) { return this.#query.fact(options, 'box'); }
  inputValue(options = {}) { return this.#needed(options, 'value', 'is not a field, or holds a password, which is never read'); }
  isChecked(options = {}) { return this.#needed(options, 'checked', 'is not a checkbox or a radio button'); }
  isVisible() { return this.#query.isVisible(); }
  async isHidden() { return !await this.isVisible(); }
  isDisabled(options = {}) { return this.#query.fact(options, 'disabled'); }
  async isEnabled(options = {}) { return !await this.isDisabled(options); }
  isEditable(options = {}) { return this.#query.fact(options, 'editable'); }
  waitFor(options = {}) { return this.#query.waitFor(options); }

  /** @param {Options} options @param {string} fact @param {string} otherwise */
  async #needed(options, fact, otherwise) {
    const value = await this.#query.fact(options, fact);
    if (value === null) throw misuse(`${this} ${otherwise}`, 'Return snapshot() to see what it is.');
    return value;
  }

  async ariaSnapshot(options = {}) {
    const { uid } = await this.#query.one(options);
    try {
      return await this.page().snapshot({ uid });
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND') || !await this.isVisible()) throw error;
      host.warn(`${this} has no line in the outline, so ariaSnapshot gave the whole page.`);
      return this.page().snapshot();
    }
  }

  /** @param {Options} options */
  async screenshot(options = {}) {
    return (await this.#query.act('browser.screenshot', { path: options.path }, options)).path;
  }

  /** @param {PageCode} code @param {unknown} [arg] */
  async evaluate(code, arg, options = {}) {
    await this.#query.one(options);
    const onTheOne = `(arg, ...found) => { if (found.length !== 1) throw new Error('the locator now fits ' + found.length + ' elements'); `
      + `return (${code}\n)(found[0], arg); }`;
    return this.#query.tab.evaluate(onTheOne, arg, this.#query.chain);
  }

  /** @param {PageCode} code @param {unknown} [arg] */
  evaluateAll(code, arg) { return this.#query.tab.evaluate(`(arg, ...found) => (${code}\n)(found, arg)`, arg, this.#query.chain); }

  // Acting

  /** @param {string} tool @param {object} args @param {Options} options */
  async #act(tool, args, options) {
    await this.#query.act(tool, args, options);
  }

  /** @param {Options} options */
  async click(options = {}) {
    const { button, modifiers, force, clickCount = 1 } = options;
    if (clickCount > 2) throw unsupportedOption('clickCount');
    if (options.delay > LONGEST_CLICK_MS) throw unsupportedOption('delay');
    await this.#act('browser.click', { button, modifiers, force, double: clickCount === 2 }, options);
  }

  dblclick(options = {}) { return this.click({ ...options, clickCount: 2 }); }
  /** @param {Options} options */
  hover(options = {}) { return this.#act('browser.hover', { force: options.force }, options); }
  focus(options = {}) { return this.#act('script.focus', {}, options); }
  /** @param {string} text */
  async fill(text, options = {}) { await this.#act('browser.fill', { text: textOf(text) }, options); }
  clear(options = {}) { return this.fill('', options); }
  /** @param {string} text */
  async pressSequentially(text, options = {}) { await this.#act('browser.type', { text: textOf(text) }, options); }
  /** @param {string} text */
  type(text, options = {}) { return this.pressSequentially(text, options); }
  /** @param {string} key */
  press(key, options = {}) { return this.#act('browser.press', { key: chordOf(key) }, options); }
  /** @param {string | string[]} paths */
  setInputFiles(paths, options = {}) { return this.#act('browser.set_input_files', { paths }, options); }
  scrollIntoViewIfNeeded(options = {}) { return this.#act('browser.scroll_to_uid', {}, options); }
  /** @param {Locator} target */
  async dragTo(target, options = {}) { await this.#act('browser.drag', { toUid: (await queryOf(target).one(options)).uid }, options); }
  check(options = {}) { return this.setChecked(true, options); }
  uncheck(options = {}) { return this.setChecked(false, options); }

  /** @param {boolean} checked */
  async setChecked(checked, options = {}) {
    if (await this.isChecked(options) === checked) return;
    const { uid } = await this.#query.one(options);
    await this.click(options);
    // The locator may fit another element by now, as one for unticked boxes does.
    const after = await queryOf(this.page().locator(`aria-ref=${uid}`)).all('checked').catch(() => null);
    if (after?.facts[0] === !checked) {
      throw new Failure('NOT_ACTIONABLE', `${this} was clicked, but is still ${checked ? 'unchecked' : 'checked'}`,
        'Return snapshot() to see why. A radio button is cleared by checking another.');
    }
  }

  /** @param {Choice | Choice[]} choices */
  async selectOption(choices, options = {}) {
    /** @type {{value: string, label: string, selected: boolean}[] | null} */
    const offered = await this.#query.fact(options, 'options');
    const values = [choices].flat().map((choice) => {
      if (typeof choice !== 'object') return String(choice);
      const value = choice?.value ?? choice?.label ?? offered?.[choice?.index ?? -1]?.label;
      if (value === undefined) throw misuse(`${this} has no option ${JSON.stringify(choice)}`, 'Pass a value, a label or {index}.');
      return value;
    });
    await this.#act('browser.select_option', { values }, options);
    // The choice may have led to another page.
    /** @type {typeof offered} */
    const now = (await this.#query.all('options').catch(() => null))?.facts[0];
    return now?.filter((option) => option.selected).map((option) => option.value) ?? values;
  }
}

publish(Locator, 'locator', (self, method) => `${self}.${method}()`);
publish(FrameLocator, 'frameLocator');
