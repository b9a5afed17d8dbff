// The rules of a style sheet, at any depth. No script may read another origin's, so Go lends a copy of that.
import { askHooks } from './dom.js';

/** A constructed sheet drops these rules, so they are found in its text. */
const IMPORTS = /\/\*[^]*?\*\/|@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))/gi;

/** @type {Map<string, {rules: CSSRuleList, imports: string[]}>} */
const copiesByAddress = new Map();
/** @type {WeakSet<CSSStyleSheet>} */
const foreignSheets = new WeakSet();
/** How often the page was found to have dropped rules. Others may have come in their place, and left the count as it was. */
let drops = 0;

/** @param {Document | ShadowRoot} root */
export function sheetsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets];
}

/**
 * Returns the rules of a sheet and of each that it imports, or the address of one that can be neither read nor found among the copies.
 * @param {CSSStyleSheet} sheet
 * @returns {(CSSRuleList | string)[]}
 */
function ruleListsOf(sheet) {
  const rules = ownRulesOf(sheet);
  if (!rules) return copiedLists(sheet.href ?? '', new Set());
  const imported = [];
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) imported.push(...(rule.styleSheet ? ruleListsOf(rule.styleSheet) : []));
    else if (!(rule instanceof CSSLayerStatementRule)) break; // imports come first
  }
  return [...imported, rules];
}

/** @param {CSSStyleSheet} sheet */
function ownRulesOf(sheet) {
  try {
    return foreignSheets.has(sheet) ? null : sheet.cssRules;
  } catch {
    foreignSheets.add(sheet);
    return null;
  }
}

/**
 * @param {string} address
 * @param {Set<string>} met sheets may import each other
 * @returns {(CSSRuleList | string)[]}
 */
function copiedLists(address, met) {
  if (met.has(address)) return [];
  const copy = copiesByAddress.get(address);
  return copy ? [...copy.imports.flatMap((imported) => copiedLists(imported, met.add(address))), copy.rules] : [address];
}

/**
 * Keeps copies of other origins' sheets. Mirrors read.lentSheet.
 * @param {{address: string, base: string, text: string}[]} sheets
 */
export function borrowSheets(sheets) {
  for (const { address, base, text } of sheets) {
    const copy = new CSSStyleSheet();
    const imports = /** @type {string[]} */ ([]);
    copy.replaceSync(text.replace(IMPORTS, (_, ...spellings) => {
      const imported = spellings.slice(0, 3).find(Boolean);
      if (imported) imports.push(URL.parse(imported, base)?.href ?? '');
      return imported ? '@dropped' : ''; // Chrome would log a warning of an import
    }));
    copiesByAddress.set(address, { rules: copy.cssRules, imports: imports.filter((imported) => /^https?:/.test(imported)) });
  }
}

/**
 * Returns a text that changes when a sheet gains, loses or swaps rules.
 * @param {CSSStyleSheet} sheet
 */
export function editionOf(sheet) {
  if (askHooks('droppedRules')) drops++;
  return [drops, ...ruleListsOf(sheet).map((rules) => (typeof rules === 'string' ? '?' : rules.length))].join();
}

/**
 * Returns digest, made to run once for each edition of a sheet.
 * @template T
 * @param {(sheet: CSSStyleSheet) => T} digest
 * @returns {(sheet: CSSStyleSheet) => T}
 */
export function oncePerEdition(digest) {
  /** @type {WeakMap<CSSStyleSheet, {edition: string, result: T}>} */
  const known = new WeakMap();
  return (sheet) => {
    const edition = editionOf(sheet);
    let entry = known.get(sheet);
    if (entry?.edition !== edition) known.set(sheet, (entry = { edition, result: digest(sheet) }));
    return entry.result;
  };
}

/**
 * Returns the addresses of the sheets whose rules someStyleRule has to pass over.
 * @param {CSSStyleSheet} sheet
 */
export function unreadIn(sheet) {
  return ruleListsOf(sheet).filter((rules) => typeof rules === 'string');
}

/**
 * Reports whether a style rule passes test, which gets its selector with any nesting written out.
 * @param {CSSStyleSheet} sheet
 * @param {(selector: string, rule: CSSStyleRule) => boolean} test
 */
export function someStyleRule(sheet, test) {
  /** @type {(rules: CSSRuleList, outer: string) => boolean} */
  const someIn = (rules, outer) => {
    for (const rule of rules) {
      const styled = /** @type {CSSStyleRule} */ (rule);
      const own = rule instanceof CSSStyleRule;
      const selector = own && outer ? rule.selectorText.replaceAll('&', () => `:is(${outer})`) : own ? rule.selectorText : outer;
      if ((own || (outer && styled.style)) && test(selector, styled)) return true;
      if (styled.cssRules?.length && someIn(styled.cssRules, selector)) return true;
    }
    return false;
  };
  return ruleListsOf(sheet).some((rules) => typeof rules !== 'string' && someIn(rules, ''));
}
