// Numbers every element, so that skiff's findings can be looked up among axe-core's, and runs axe-core.
async () => {
  let count = 0;
  const numberAll = (root) => root.querySelectorAll('*').forEach((el) => {
    el.setAttribute('data-judged', ++count);
    if (el.shadowRoot) numberAll(el.shadowRoot);
  });
  numberAll(document);
  const results = await globalThis.axe.run(document, { iframes: false, elementRef: true, selectors: false, preload: false });
  const verdicts = (rules, about) => rules.flatMap(({ id, nodes }) => nodes.map((node) => ({
    rule: id, element: node.element.getAttribute('data-judged'), ...about(node),
  })));
  return {
    violations: verdicts(results.violations, ({ impact, html, failureSummary }) => ({ impact, about: `${html.slice(0, 200)} ${failureSummary}` })),
    passes: verdicts(results.passes, () => ({})),
    incomplete: verdicts(results.incomplete, () => ({})),
  };
};
