// The rules of a style sheet, at any depth.

/**
 * Reports whether a style rule passes test. It throws for another origin's sheet.
 * @param {CSSStyleSheet | CSSGroupingRule} parent
 * @param {(rule: CSSStyleRule) => boolean} test
 * @returns {boolean}
 */
export function someStyleRule({ cssRules }, test) {
  for (const rule of cssRules) {
    if (rule instanceof CSSStyleRule && test(rule)) return true;
    const inner = rule instanceof CSSImportRule ? rule.styleSheet : 'cssRules' in rule && /** @type {CSSGroupingRule} */ (rule);
    if (inner && someStyleRule(inner, test)) return true;
  }
  return false;
}
