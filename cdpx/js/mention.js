// How a finding names an element to someone who has the page's source.
import { isRootOrBody } from './basics.js';
import { elementById, idOf, squeeze } from './dom.js';
import { describe } from './find.js';
import { nameOf } from './names.js';

/**
 * Returns the tag with its id, or else its first classes.
 * @param {Element} el
 */
function shortSelector(el) {
  const marks = el.getAttribute('id') ? [`#${el.getAttribute('id')}`] : [...el.classList].slice(0, 2).map((name) => `.${name}`);
  return [el.localName, ...marks].join('').toWellFormed();
}

/**
 * Mirrors read.mentioned.
 * @param {number} id
 */
export function mentionById(id) {
  const el = elementById(id);
  if (!el) return null;
  const found = describe(el);
  // The text of a whole section says nothing of which one it is, and a name that was guessed from a class only repeats the selector.
  const isSmall = el.childElementCount < 2 && !isRootOrBody(el) && !el.querySelector('script,style');
  const isNamed = nameOf(el) || (isSmall && squeeze(el.textContent));
  return { found, tag: shortSelector(el), name: isNamed ? found.name : '' };
}

/**
 * Returns the id of a node of this document, and 0 for another's.
 * @param {Node} node
 */
export function ownId(node) {
  if (node === document) return idOf(document.documentElement);
  return node.ownerDocument === document && node.isConnected ? idOf(node) : 0;
}
