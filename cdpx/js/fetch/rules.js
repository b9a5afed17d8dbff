// The style rules that can change what the walk reads. Most cannot: they only place or colour it.
import { looksAlike } from '../world/element/ink.js';

/** With these, the rules that an element matches settle its look. */
const DECIDING = ['display', 'visibility', 'white-space-collapse', 'user-select', 'float', 'all'];
const SIZES = ['width', 'height', 'max-width', 'max-height'];
const OFFSETS = ['left', 'top', 'right', 'bottom', 'margin-left', 'margin-top'];
const EFFECTS = ['transform', 'scale', 'translate', 'clip', 'clip-path', 'content-visibility', 'text-decoration-line'];
const GENERATED = /::?(before|after)\b/;
const OTHER_PSEUDO_ELEMENT = /::|:first-(line|letter)/;
const NO_WORDS = /^(none|normal|"[\s\p{Co}]*"|url\(.*\)|)$/u;
/** As the browser writes one. */
const CSS_ESCAPE = /\\(?:([\da-f]{1,2}) |(.))/g;
/** A smaller step to the side hides nothing. */
const FAR_PX = 100;

/** @typedef {{selectors: string, style: CSSStyleDeclaration}} ActiveRule */

/**
 * @param {string[]} foreignSheets the text of the sheets that no script may read
 * @returns {ActiveRule[]}
 */
export function allActiveRules(foreignSheets) {
  const copies = foreignSheets.map((text) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    return sheet;
  });
  return [...document.styleSheets, ...document.adoptedStyleSheets, ...copies].flatMap((sheet) => [...activeRules(sheet, '')]);
}

/**
 * Returns the classes that rules name, and what they seek within a class attribute.
 * @param {ActiveRule[]} rules
 */
export function classesIn(rules) {
  const text = rules.map(({ selectors }) => selectors).join();
  /** @type {(_: string, code: string | undefined, character: string) => string} */
  const unescaped = (_, code, character) => (code ? String.fromCodePoint(parseInt(code, 16)) : character);
  /** @param {RegExp} pattern */
  const all = (pattern) => [...new Set(Array.from(text.matchAll(pattern), ([, name]) => name.replace(CSS_ESCAPE, unescaped)))];
  return { classes: all(/\.((?:[\w-]|\\[\da-f]+ |\\.|\P{ASCII})+)/gu), classParts: all(/\[class\W?="((?:\\.|[^"])*)"/g) };
}

/**
 * Returns the selectors of the rules that can change a reading. Each says whether others, which are not returned, can undo its rule.
 * @param {ActiveRule[]} rules
 * @returns {Map<string, boolean>}
 */
export function tellingRules(rules) {
  const palette = new Palette(rules.map(({ style }) => style));
  /** @type {Map<string, boolean>} */
  const found = new Map();
  for (const { selectors, style } of rules) {
    const undoable = mayConceal(style) || palette.mayBlend(style);
    const decides = undoable || DECIDING.some((name) => style.getPropertyValue(name));
    const generates = !NO_WORDS.test(style.content);
    for (const selector of decides || generates ? selectorsIn(selectors) : []) {
      const counts = GENERATED.test(selector) ? generates || style.display === 'none' || style.content === 'none' : decides;
      if (counts && !OTHER_PSEUDO_ELEMENT.test(hostOf(selector))) found.set(selector, undoable || found.get(selector) === true);
    }
  }
  return found;
}

/**
 * Returns the selector of the elements that a rule, or its pseudo-element, is on.
 * @param {string} selector
 */
export function hostOf(selector) {
  return selector.replace(GENERATED, '').replace(/(^|[ >+~])$/, '$1*');
}

/**
 * Yields the declarations that apply on this screen, with nested selectors written out.
 * @param {CSSStyleSheet | CSSGroupingRule} parent
 * @param {string} outer the selectors of the rule around it
 * @returns {Generator<ActiveRule>}
 */
function* activeRules(parent, outer) {
  if ('media' in parent && !matchMedia(/** @type {MediaList} */ (parent.media).mediaText).matches) return;
  if (parent instanceof CSSSupportsRule && !CSS.supports(parent.conditionText)) return;
  for (const rule of readableRules(parent)) {
    if (rule instanceof CSSStyleRule) {
      const selectors = outer ? rule.selectorText.replaceAll('&', `:is(${outer})`) : rule.selectorText;
      yield { selectors, style: rule.style };
      if (rule.cssRules.length) yield* activeRules(rule, selectors);
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) yield* activeRules(rule.styleSheet, '');
    } else if (rule instanceof CSSGroupingRule) {
      yield* activeRules(rule, outer);
    } else if (outer && 'style' in rule) {
      yield { selectors: outer, style: /** @type {CSSStyleDeclaration} */ (rule.style) };
    }
  }
}

/** @param {CSSStyleSheet | CSSGroupingRule} parent */
function readableRules(parent) {
  try {
    return parent.cssRules;
  } catch {
    return []; // another origin's sheet, which comes as text
  }
}

/**
 * Parts a list of selectors.
 * @param {string} list
 */
export function selectorsIn(list) {
  const selectors = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/\\.|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|[(),]|[^\\"'(),]+/gs)) {
    depth += Number(token === '(') - Number(token === ')');
    if (token === ',' && depth === 0) selectors.push('');
    else selectors[selectors.length - 1] += token;
  }
  return selectors.map((selector) => selector.trim());
}

/**
 * Reports whether declarations can hide or mark text by its size, place or drawing.
 * @param {CSSStyleDeclaration} style
 */
function mayConceal(style) {
  const value = (/** @type {string} */ name) => style.getPropertyValue(name);
  return /absolute|fixed|sticky/.test(style.position) || /^(0|var\(.*)$/.test(style.opacity) || /super|sub/.test(style.verticalAlign)
    || DECIDING.some((name) => value(name).includes('var('))
    || [...SIZES, 'font-size'].some((name) => /^(0[a-z%]*|1px|0\.0\d*r?em)$/.test(value(name)))
    || OFFSETS.some((name) => parseFloat(value(name)) <= -FAR_PX)
    || EFFECTS.some((name) => !/^(none|auto|visible|initial|inherit|unset|underline|)$/.test(value(name)));
}

/** The colours of a page's backgrounds, against which text of the same colour cannot be read. */
class Palette {
  /** @type {Map<string, number[]>} */ #channels = new Map();
  #backgrounds;
  #ink = this.#resolve(getComputedStyle(document.body ?? document.documentElement).color);

  /** @param {CSSStyleDeclaration[]} styles */
  constructor(styles) {
    const written = new Set(['white', ...styles.map((style) => style.backgroundColor || style.background).filter(Boolean)]);
    this.#backgrounds = [...written].map((colour) => this.#resolve(colour));
  }

  /** @param {CSSStyleDeclaration} style */
  mayBlend(style) {
    const [text, behind] = [style.webkitTextFillColor || style.color, style.backgroundColor];
    if (behind && looksAlike(this.#ink, this.#resolve(behind))) return true;
    if (!text || /^(inherit|currentcolor|unset)$/.test(text)) return false;
    const ink = this.#resolve(text);
    if (ink[3] === 0) return true;
    return !looksAlike(ink, this.#ink) && this.#backgrounds.some((background) => looksAlike(ink, background));
  }

  /** @param {string} colour as written, which may name a variable */
  #resolve(colour) {
    let channels = this.#channels.get(colour);
    if (!channels) {
      channels = (/^rgba?\([\d ,.]+\)$/.test(colour) ? colour : computedColour(colour)).match(/[\d.]+/g)?.map(Number) ?? [];
      this.#channels.set(colour, channels);
    }
    return channels;
  }
}

/** @param {string} colour */
function computedColour(colour) {
  const probe = document.createElement('template');
  probe.style.background = colour;
  (document.body ?? document.documentElement).append(probe);
  const computed = getComputedStyle(probe).backgroundColor;
  probe.remove();
  return computed;
}
