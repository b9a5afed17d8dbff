// How far a change of hover, focus or a field's state can reach, going by the page's style rules.
// It spares a large page from being looked over at every key.
import { askHooks } from '../element/dom.js';
import { someStyleRule } from '../element/sheets.js';

export const Restyled = {
  /** Only colours and positions may differ. */
  layout: 0,
  /** Any element may have come or gone. */
  visibility: 1,
  /** Text may read otherwise, or a box may have begun to conceal it. */
  anything: 2,
};

/** The pseudo-classes that only wrap a selector, or whose matches change only with a mutation. */
const STEADY = 'not|is|where|has|host|root|scope|empty|link|any-link|visited|lang|disabled|enabled|(nth|first|last|only)-[\\w-]+';
/** The rest, and the value attribute, which a page may write at each key. */
const CHANGEABLE = new RegExp(`(?<![:\\\\]):(?!(${STEADY})(?![\\w-]))[\\w-]+(\\([^()]*\\))?|\\[value\\b[^\\]]*\\]`, 'g');
const SHOWING = /(^|; )(display|visibility|opacity|content-visibility|all|--[^:]+):/;
const REWRITING = /(^|; )(content: (?!""[; ])|(overflow|clip)[\w-]*:|position:|text-transform:|font-size: 0px|color: transparent)/;
const STRIKING_OR_SHRINKING = /line-through|scale(: |\w*\()0[,); ]/;
const AROUND = /::(before|after)\b/g;

/**
 * What one sheet makes of states. Mere states decide whether anything needs a look, and whole selectors whether a look will do.
 * @typedef {{count: number, states: Set<string>, rewriting: Set<string>, generating: Set<string>, opaque: boolean}} StateRules
 */

/** @type {WeakMap<CSSStyleSheet, StateRules>} */
const stateRulesBySheet = new WeakMap();

/** Remembers which elements are in the states that matter to some rule. */
export class StateWatch {
  /** @type {Matches[]} */ #states = [];
  /** @type {Matches[]} */ #rewritten = [];
  #opaque = false;
  #roots;
  #animated;

  /** @param {(Document | ShadowRoot)[]} roots */
  constructor(roots) {
    this.#roots = roots;
    this.#animated = this.#hasAnimations();
    for (const root of roots) {
      const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].map(stateRulesOf);
      const all = (/** @type {'states' | 'rewriting' | 'generating'} */ kind) => new Set(sheets.flatMap((rules) => [...rules[kind]]));
      this.#opaque ||= sheets.some((rules) => rules.opaque);
      for (const state of all('states').add(':popover-open')) this.#states.push(new Matches(root, state));
      for (const selector of all('rewriting')) this.#rewritten.push(new Matches(root, selector));
      for (const selector of all('generating')) this.#rewritten.push(new Matches(root, selector, hasTextAround));
    }
  }

  /** Returns how far the changes since the last call can reach. */
  takeRestyled() {
    const changed = this.#states.filter((matches) => matches.update()).length > 0;
    if (changed && this.#rewritten.some((matches) => matches.update())) return Restyled.anything;
    const wasAnimated = this.#animated;
    this.#animated = this.#hasAnimations();
    const unbounded = this.#opaque || wasAnimated || this.#animated || askHooks('mayRestyle');
    return changed || unbounded ? Restyled.visibility : Restyled.layout;
  }

  #hasAnimations() {
    return this.#roots.some((root) => root.getAnimations().length > 0);
  }
}

/** The elements that a selector matches. */
class Matches {
  /** @type {Element[]} */ #last = [];
  #find;

  /**
   * @param {Document | ShadowRoot} root
   * @param {string} selector
   * @param {(el: Element) => boolean} counts
   */
  constructor(root, selector, counts = () => true) {
    // Within :is(), what only a sheet may say matches nothing, and is no error.
    this.#find = () => [...root.querySelectorAll(`:is(${selector})`)].filter(counts);
    this.update();
  }

  /** Looks again, and reports whether they are others now. */
  update() {
    const before = this.#last;
    this.#last = this.#find();
    return before.length !== this.#last.length || this.#last.some((el, i) => el !== before[i]);
  }
}

/** @param {Element} el */
function hasTextAround(el) {
  return ['::before', '::after'].some((pseudo) => /"[^"]*[\p{L}\p{N}]/u.test(getComputedStyle(el, pseudo).content));
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {StateRules}
 */
function stateRulesOf(sheet) {
  /** @type {StateRules} */
  const rules = { count: 0, states: new Set(), rewriting: new Set(), generating: new Set(), opaque: false };
  try {
    const known = stateRulesBySheet.get(sheet);
    if (known?.count === sheet.cssRules.length) return known;
    rules.count = sheet.cssRules.length;
    someStyleRule(sheet, (rule) => noteStateRule(rules, rule));
    // An imported sheet may still be on its way.
    if (![...sheet.cssRules].some((rule) => rule instanceof CSSImportRule)) stateRulesBySheet.set(sheet, rules);
  } catch {
    rules.opaque = true; // another origin's sheet
  }
  return rules;
}

/**
 * @param {StateRules} rules
 * @param {CSSStyleRule} rule
 */
function noteStateRule(rules, rule) {
  const { selectorText } = rule;
  rules.opaque ||= isConditional(rule.parentRule);
  const states = selectorText.match(CHANGEABLE);
  if (!states) return false;
  const { cssText } = rule.style;
  const rewrites = REWRITING.test(cssText) || STRIKING_OR_SHRINKING.test(cssText);
  if (!rewrites && !SHOWING.test(cssText) && rule.cssRules.length === 0) return false;
  for (const state of states) rules.states.add(state);
  // No script can ask an element of another root for its state by such a selector.
  rules.opaque ||= /:host|::part|::slotted/.test(selectorText);
  const hosts = selectorText.replace(AROUND, ':where(*)');
  if (hosts !== selectorText && !cssText.includes('content:')) rules.generating.add(hosts);
  else if (rewrites) rules.rewriting.add(hosts);
  return false;
}

/**
 * Reports whether the rules within rule apply by something else than their own selectors.
 * @param {CSSRule | null} rule
 * @returns {boolean}
 */
function isConditional(rule) {
  return !!rule && (rule instanceof CSSContainerRule || rule instanceof CSSScopeRule || isConditional(rule.parentRule));
}
