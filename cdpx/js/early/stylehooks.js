// Runs in the page's own world. It tells restyle.js whether the page has the means to restyle itself with no mutation.
import { answer, apply, intercept } from './hooks.js';

/** Hooks that came late have missed what the page did before. */
let mayRestyle = document.documentElement !== null;

/**
 * @param {Function} native
 * @param {unknown} self
 * @param {unknown[]} args
 */
function noteMeans(native, self, args) {
  mayRestyle = true;
  return apply(native, self, args);
}

for (const method of ['insertRule', 'addRule', 'deleteRule', 'removeRule', 'replace', 'replaceSync']) {
  intercept(CSSStyleSheet.prototype, method, noteMeans);
}
intercept(Element.prototype, 'attachShadow', noteMeans);
// Whoever holds a rule can edit it at any later time.
for (const name of ['cssRules', 'rules']) {
  const property = Object.getOwnPropertyDescriptor(CSSStyleSheet.prototype, name) ?? {};
  intercept(property, 'get', noteMeans);
  Object.defineProperty(CSSStyleSheet.prototype, name, property);
}
answer('mayRestyle', () => mayRestyle);
