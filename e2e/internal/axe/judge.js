// Runs axe-core, and numbers the elements that it judged so that skiff's findings can be looked up among them.
async () => {
  const results = await globalThis.axe.run(document, { iframes: false, elementRef: true, selectors: false, preload: false });
  const numbers = (globalThis.judged = new Map());
  const numberOf = (el) => numbers.get(el) ?? numbers.set(el, numbers.size + 1).size;
  const verdicts = (rules, about) => rules.flatMap(({ id, nodes }) => nodes.map((node) => ({ rule: id, element: numberOf(node.element), ...about(node) })));
  return {
    violations: verdicts(results.violations, ({ impact, html, failureSummary }) => ({ impact, about: `${html.slice(0, 200)} ${failureSummary}` })),
    passes: verdicts(results.passes, () => ({})),
    incomplete: verdicts(results.incomplete, () => ({})),
  };
};
