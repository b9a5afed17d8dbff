// Markup with the passwords taken out. Frameworks copy what is typed into attributes.
import { isSecret } from '../element/states.js';

const WITHHELD = '[redacted]';

/**
 * @param {Element} el
 * @param {string} name
 */
export function disclosedAttribute(el, name) {
  const text = el.getAttribute(name);
  if (!text) return text;
  if (name.toLowerCase() === 'srcdoc' && /password/i.test(text)) return WITHHELD;
  if (!(el instanceof HTMLInputElement) || !isSecret(el)) return text;
  const copied = /^data-/i.test(name) && (text === el.value || text === el.defaultValue);
  return copied || /value/i.test(name) ? WITHHELD : text;
}

/** @param {Element} el */
export function disclosedHTML(el) {
  const withheld = valueHolders(el).flatMap((holder, at) => holder.getAttributeNames()
    .filter((name) => disclosedAttribute(holder, name) !== holder.getAttribute(name)).map((name) => ({ at, name })));
  if (!withheld.length) return el.outerHTML.toWellFormed();
  // A copy in a document without a window loads nothing and runs nothing.
  const copy = document.implementation.createHTMLDocument().importNode(el, true);
  const copies = valueHolders(copy);
  for (const { at, name } of withheld) {
    copies[at].removeAttribute(name); // Trusted Types guard the setting of srcdoc
    if (name !== 'srcdoc') copies[at].setAttribute(name, WITHHELD);
  }
  return copy.outerHTML.toWellFormed();
}

/**
 * @param {Element | DocumentFragment} scope
 * @returns {Element[]}
 */
function valueHolders(scope) {
  const holders = 'input,iframe,template';
  const own = scope instanceof Element && scope.matches(holders) ? [scope] : [];
  return [...own, ...scope.querySelectorAll(holders)].flatMap((el) => (el instanceof HTMLTemplateElement ? valueHolders(el.content) : el));
}
