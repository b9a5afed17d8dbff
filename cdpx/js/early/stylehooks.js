// Runs in the page's own world. It tells restyle.js and sheets.js whether the page can restyle itself with no mutation, or has.
import { answer, apply, intercept } from './hooks.js';

/** Hooks that came late have missed what the page did before. */
let mayRestyle = document.documentElement !== null;
/** Since sheets.js last asked. */
let droppedRules = false;

/**
 * @param {Function} native
 * @param {unknown} self
 * @param {unknown[]} args
 */
function noteMeans(native, self, args) {
  mayRestyle = true;
  return apply(native, self, args);
}

for (const method of ['insertRule', 'addRule']) intercept(CSSStyleSheet.prototype, method, noteMeans);
for (const method of ['deleteRule', 'removeRule', 'replace', 'replaceSync']) {
  intercept(CSSStyleSheet.prototype, method, (native, self, args) => {
    droppedRules = true;
    return noteMeans(native, self, args);
  });
}
intercept(Element.prototype, 'attachShadow', noteMeans);
// Whoever holds a rule can edit it at any later time.
for (const name of ['cssRules', 'rules']) {
  const property = Object.getOwnPropertyDescriptor(CSSStyleSheet.prototype, name) ?? {};
  intercept(property, 'get', noteMeans);
  Object.defineProperty(CSSStyleSheet.prototype, name, property);
}
answer('mayRestyle', () => mayRestyle);
answer('droppedRules', () => {
  const dropped = droppedRules;
  droppedRules = false;
  return dropped;
});
