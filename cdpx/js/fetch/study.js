// What the last capture made of each sort of element, so that Go can read like pages from their source alone.
import { drawsCode } from '../world/read/code.js';
import { askHooks } from '../world/element/dom.js';
import { generatedText } from '../world/element/generated.js';
import { isStruck } from '../world/read/marks.js';
import { In, newPart, UNSEEN } from '../world/read/parts.js';
import { allActiveRules, classesIn, hostOf, selectorsIn, tellingRules } from './rules.js';

/** What an element is inside. Mirrors source.context. */
const Within = { row: 1, code: 2, preserved: 4, folded: 8, veiled: 16, cell: 32 };
/** Whether one of these is read depends on the text beside it. */
const SIGN = /^[\p{Sc}%+−-]$/u;

/**
 * Mirrors source.Sampling.
 * @typedef {object} Sampling
 * @property {string[]} plainTags those whose look Go knows, if nothing styles them
 * @property {string[]} attributes those that style an element
 */

/**
 * Mirrors source.Observation.
 * @param {{options: Sampling, foreignSheets: string[], watched: boolean}} given
 */
export function study({ options, foreignSheets, watched }) {
  const active = allActiveRules(foreignSheets);
  const rules = [...tellingRules(active)].map(([name, undoable]) => ({ name, selector: hostOf(name), undoable }));
  /** @type {Map<Element, number[]>} */
  const matched = new Map();
  for (const [index, { selector }] of rules.entries()) {
    for (const el of elementsMatching(selector)) matched.set(el, [...matched.get(el) ?? [], index]);
  }
  const roots = [document.documentElement, document.body].map((el) => attributesNamed(el, el?.getAttributeNames() ?? []));
  const { queries, reads } = watched ? scriptInterests() : { queries: [], reads: [] };
  const ids = queries.filter((query) => /^#[\w-]+$/.test(query)).map((query) => query.slice(1));
  const missing = ids.filter((id) => !document.getElementById(id));
  const stylesById = Object.fromEntries(ids.map((id) => [id, document.getElementById(id)?.getAttribute('style')?.toWellFormed() ?? '']));
  return { rules, ...classesIn(active), samples: samplesOf(matched, options), roots, queries, reads, missing, stylesById };
}

/** @param {string} selector */
function elementsMatching(selector) {
  try {
    return document.querySelectorAll(selector);
  } catch {
    return []; // one that only a style sheet may use
  }
}

/**
 * @param {Element} el
 * @param {string[]} names
 */
function attributesNamed(el, names) {
  return names.map((name) => ({ name, value: el.getAttribute(name)?.toWellFormed() ?? '' }));
}

/**
 * Returns one of each sort of element that Go cannot tell the look of.
 * @param {Map<Element, number[]>} matched
 * @param {Sampling} sampling
 */
function samplesOf(matched, sampling) {
  const plainTags = new Set(sampling.plainTags);
  const styled = new Set(document.querySelectorAll(sampling.attributes.map((name) => `[${name}]`).join()));
  /** @type {Map<string, {look: ReturnType<typeof lookOf>}>} */
  const samples = new Map();
  /** @type {(el: Element, context: number) => ReturnType<typeof lookOf>} */
  const sample = (el, context) => {
    const facts = {
      tag: el.localName, context, rules: matched.get(el) ?? [], empty: !/\S/.test(el.textContent ?? ''),
      attributes: attributesNamed(el, ['class', ...sampling.attributes].filter((name) => el.hasAttribute(name))),
      parentClass: el.parentElement?.getAttribute('class')?.toWellFormed() ?? '',
    };
    const key = JSON.stringify(facts);
    const found = samples.get(key) ?? { ...facts, look: lookOf(el, context, facts.empty) };
    samples.set(key, found);
    return found.look;
  };
  /** @type {[Element, number][]} */
  const stack = [[document.documentElement, 0]];
  for (let next; (next = stack.pop()); ) {
    const [el, context] = next;
    const tag = el.localName;
    const isOdd = context & Within.veiled || (context & Within.preserved && !(context & Within.code));
    const look = isOdd || matched.has(el) || styled.has(el) || !plainTags.has(tag) ? sample(el, context) : null;
    if (look?.display === '' || tag === 'svg') continue;
    const inner = contextIn(el, look, context);
    for (const child of [...childrenOfElement.call(el)].reverse()) stack.push([child, inner]);
  }
  return [...samples.values()];
}

/** A form's fields shadow its properties by name, so this is read from the prototype. */
const childrenOfElement = /** @type {(this: Element) => HTMLCollection} */ (
  Object.getOwnPropertyDescriptor(Element.prototype, 'children')?.get
);

/**
 * Mirrors source.context.inside.
 * @param {Element} el
 * @param {ReturnType<typeof lookOf> | null} look null for a plain element
 * @param {number} context
 */
function contextIn(el, look, context) {
  const tag = el.localName;
  const preserved = look ? look.space !== 'collapse' : tag === 'pre' || context & Within.preserved;
  return (context & (Within.code | Within.folded))
    | (/flex|grid/.test(look?.display ?? '') ? Within.row : 0)
    | (tag === 'pre' || look?.code ? Within.code : 0)
    | (preserved ? Within.preserved : 0)
    | (tag === 'details' && !el.hasAttribute('open') ? Within.folded : 0)
    | (look?.veiled ? Within.veiled : 0)
    | (tag === 'td' ? Within.cell : 0);
}

/**
 * Mirrors source.look.
 * @param {Element} el
 * @param {number} context
 * @param {boolean} empty
 */
function lookOf(el, context, empty) {
  const { reading, overlays } = /** @type {NonNullable<typeof lastCapture>} */ (globalThis.lastCapture);
  const [tag, style, inCode] = [el.localName, getComputedStyle(el), (context & Within.code) !== 0];
  // The walk leaves some parts of code out for what they say, as Go does.
  const stands = (inCode || tag === 'pre') && el.checkVisibility();
  const walked = reading.partOf(el);
  if (walked ? walked.ornament && tag !== 'a' : !stands) return { display: '' };
  const part = newPart(el, tag, style.display, inCode ? In.code : 0, []);
  part.attributes = el.getAttributeNames();
  const veiled = ((walked?.flags ?? 0) & UNSEEN) !== 0;
  const [before, after] = /** @type {const} */ (['::before', '::after']).map((pseudo) => {
    part.children = [];
    if (!veiled) reading.generated.add(part, pseudo);
    return part.children.join('').toWellFormed();
  });
  const isSigned = SIGN.test(generatedText(el, '::before').trim()) || SIGN.test(generatedText(el, '::after').trim());
  const quotesAttribute = [...el.attributes].some(({ name, value }) => name !== 'class' && value && (before + after).includes(value));
  const code = !inCode && drawsCode(part, style);
  return {
    display: style.display, space: style.whiteSpaceCollapse, before, after,
    veiled: veiled || (!empty && !reading.sight.ink.shows(el, style)),
    code, line: code && tag !== 'pre' && style.marginTop === '0px' && style.marginBottom === '0px', struck: isStruck(tag, style),
    raised: /^(super|sub)$/.test(style.verticalAlign) ? style.verticalAlign : '',
    across: style.display.includes('flex') && style.flexDirection === 'row', floats: style.float !== 'none',
    unselectable: style.userSelect === 'none' && !!el.parentElement && getComputedStyle(el.parentElement).userSelect !== 'none',
    overlay: overlays.get(el) ?? '', varies: isSigned || quotesAttribute || el.shadowRoot !== null,
  };
}

/** Returns what the page's scripts have looked for and read. If that is not known, they may have read anything. */
function scriptInterests() {
  let [queries, reads] = /** @type {string[][]} */ ([[], ['{"what":"#page","selector":""}']]);
  performance.addEventListener(`${CHANNEL}queries`, (event) => {
    [queries, reads] = JSON.parse(/** @type {CustomEvent} */ (event).detail);
  }, { once: true });
  askHooks('showQueries');
  return {
    queries: queries.flatMap(selectorsOf).filter((selector) => !/sizzle\d/.test(selector)), // jQuery tests the browser with those
    reads: reads.map((text) => JSON.parse(text)).flatMap((read) => selectorsOf(read.selector).map((selector) => ({ ...read, selector }))),
  };
}

/** @param {string} query as queries.js writes it */
function selectorsOf(query) {
  const [scope, ...lines] = query.toWellFormed().split('\n');
  // Libraries tie a selector to its scope with :scope, or with an id that they make up.
  return selectorsIn(lines.join(' ')).map((selector) => `${scope} ${selector.replace(/^(:scope|#sizzle\w+)/, '')}`.trim());
}
