// How a finding names an element to someone who has the page's source.
import { isRootOrBody } from '../element/basics.js';
import { elementById, idOf, squeeze } from '../element/dom.js';
import { describe } from './find.js';
import { nameOf } from '../element/names.js';

/** Go shortens a name only after masking it, since half a secret would not be recognized. */
const LONGEST_MASKED = 10_000;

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
  // The text of a whole section says nothing of which one it is.
  const isSmall = el.childElementCount < 2 && !isRootOrBody(el) && !el.querySelector('script,style');
  const name = nameOf(el) || (isSmall ? squeeze(el.textContent) : '');
  return { found: describe(el), tag: shortSelector(el), name: name.slice(0, LONGEST_MASKED).toWellFormed() };
}

/**
 * Returns the id of a node of this document, and 0 for another's.
 * @param {Node} node
 */
export function ownId(node) {
  if (node === document) return idOf(document.documentElement);
  return node.ownerDocument === document && node.isConnected ? idOf(node) : 0;
}
