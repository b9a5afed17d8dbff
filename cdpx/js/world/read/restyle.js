// How far a change can reach beyond the element that it happens to, going by the page's style rules.
// It spares a large page from being looked over at every key, and read whole at every click.
import { askHooks } from '../element/dom.js';
import { oncePerEdition, sheetsOf, someStyleRule, unreadIn } from '../element/sheets.js';

/** The pseudo-classes that only wrap a selector, or whose matches change only with a mutation. */
const STEADY = 'not|is|where|has|host|root|scope|empty|link|any-link|visited|lang|disabled|enabled|(nth|first|last|only)-[\\w-]+';
/** The rest, and the value attribute, which a page may write at each key. */
const CHANGEABLE = new RegExp(`(?<![:\\\\]):(?!(${STEADY})(?![\\w-]))[\\w-]+(\\([^()]*\\))?|\\[value\\b[^\\]]*\\]`, 'g');
/** By these, a mutation restyles elements that lie outside the one that it changed. */
const FAR_REACHING = /[+~](?!=)|(?<!:):(has|empty|nth-|first-|last-|only-)/;
const SHOWING = /(^|; )(display|visibility|opacity|content-visibility|all|--[^:]+):/;
const REWRITING = /(^|; )(content: (?!""[; ])|(overflow|clip)[\w-]*:|position:|text-transform:|font-size: 0px|color: transparent)/;
const STRIKING_OR_SHRINKING = /line-through|scale(: |\w*\()0[,); ]/;
/** What a mutation may also change of an element that stays on show. Under the pointer these flicker, so states do not count. */
const RESHAPING = /(^|; )(cursor:|white-space|vertical-align:|display: (?!none))/;
const AROUND = /::(before|after)\b/g;
/** No script can ask an element of another root whether it matches these. */
const ACROSS_ROOTS = /:host|::part|::slotted/;

/**
 * What one sheet makes of changes. Mere states decide whether anything needs a look, and whole selectors what to read again.
 * @typedef {object} Reach
 * @property {Set<string>} states
 * @property {Set<string>} rewriting
 * @property {Set<string>} generating
 * @property {Set<string>} conditional rules that rewrite, and apply by more than their selectors
 * @property {boolean} showsFar a mutation may show or hide any element
 * @property {boolean} showsAnyTime so may any restyling
 * @property {boolean} unknown any restyling may change anything
 */

const reachOfSheet = oncePerEdition((sheet) => {
  /** @type {Reach} */
  const reach = {
    states: new Set(), rewriting: new Set(), generating: new Set(), conditional: new Set(),
    showsFar: false, showsAnyTime: false, unknown: unreadIn(sheet).length > 0,
  };
  someStyleRule(sheet, (selector, rule) => noteReach(reach, selector, rule));
  return reach;
});

/** Remembers which elements match the selectors that can apply without a mutation of theirs. */
export class StateWatch {
  /** @type {Matches[]} */ #states = [];
  /** @type {Matches[]} */ #rewritten = [];
  /** @type {Matches[]} */ #conditional = [];
  /** @type {Reach[]} */ #reaches = [];
  #roots;
  #animated;

  /** @param {(Document | ShadowRoot)[]} roots */
  constructor(roots) {
    this.#roots = roots;
    this.#animated = this.#hasAnimations();
    for (const root of roots) {
      const reaches = sheetsOf(root).map(reachOfSheet);
      /** @param {'states' | 'rewriting' | 'generating' | 'conditional'} kind */
      const all = (kind) => new Set(reaches.flatMap((reach) => [...reach[kind]]));
      this.#reaches.push(...reaches);
      for (const state of all('states').add(':popover-open')) this.#states.push(new Matches(root, state));
      for (const selector of all('rewriting')) this.#rewritten.push(new Matches(root, selector));
      for (const selector of all('generating')) this.#rewritten.push(new Matches(root, selector, hasTextAround));
      for (const selector of all('conditional')) this.#conditional.push(new Matches(root, selector));
    }
  }

  /**
   * Returns the elements whose text may read otherwise since the last call, and whether any other may have come or gone.
   * Returns null if the rules do not tell.
   * @param {boolean} mutated
   */
  takeRestyled(mutated) {
    if (this.#reaches.some((reach) => reach.unknown)) return null;
    const changed = this.#states.flatMap((matches) => matches.update()).length > 0;
    const rewritten = changed || mutated ? this.#rewritten.flatMap((matches) => matches.update()) : [];
    const wasAnimated = this.#animated;
    this.#animated = this.#hasAnimations();
    const byRules = this.#reaches.some((reach) => reach.showsAnyTime || (mutated && reach.showsFar));
    return {
      rewritten: [...rewritten, ...(mutated ? this.#conditional.flatMap((matches) => [...matches.update(), ...matches.last]) : [])],
      anyMayShow: changed || byRules || wasAnimated || this.#animated || askHooks('mayRestyle'),
    };
  }

  #hasAnimations() {
    return this.#roots.some((root) => root.getAnimations().length > 0);
  }
}

/** The elements that a selector matches. */
class Matches {
  /** @type {Set<Element>} */ last;
  #find;

  /**
   * @param {Document | ShadowRoot} root
   * @param {string} selector
   * @param {(el: Element) => boolean} counts
   */
  constructor(root, selector, counts = () => true) {
    // Within :is(), what only a sheet may say matches nothing, and is no error.
    this.#find = () => new Set([...root.querySelectorAll(`:is(${selector})`)].filter(counts));
    this.last = this.#find();
  }

  /** Looks again, and returns those that have begun or ceased to match. */
  update() {
    const before = this.last;
    this.last = this.#find();
    return [...before.symmetricDifference(this.last)];
  }
}

/** @param {Element} el */
function hasTextAround(el) {
  return ['::before', '::after'].some((pseudo) => /"[^"]*[\p{L}\p{N}]/u.test(getComputedStyle(el, pseudo).content));
}

/**
 * @param {Reach} reach
 * @param {string} selector
 * @param {CSSStyleRule} rule
 */
function noteReach(reach, selector, rule) {
  const [states, far, conditional] = [selector.match(CHANGEABLE), FAR_REACHING.test(selector), isConditional(rule.parentRule)];
  if (!states && !far && !conditional) return false;
  const { cssText } = rule.style;
  const hosts = selector.replace(AROUND, ':where(*)');
  const shows = SHOWING.test(cssText);
  const rewrites = REWRITING.test(cssText) || STRIKING_OR_SHRINKING.test(cssText) || (far && !states && RESHAPING.test(cssText));
  if (!rewrites && !shows) return false;
  for (const state of states ?? []) reach.states.add(state);
  reach.showsFar ||= far && shows;
  reach.showsAnyTime ||= conditional || ACROSS_ROOTS.test(selector);
  reach.unknown ||= ACROSS_ROOTS.test(selector) && /(^|; )content: (?!""|none)|line-through/.test(cssText);
  if (hosts !== selector && !/(^|; )content: (?!""[; ])/.test(cssText)) reach.generating.add(hosts);
  else if (rewrites) reach[conditional ? 'conditional' : 'rewriting'].add(hosts);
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
