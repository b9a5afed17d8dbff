// A counter, a clock or a field being typed in changes only its own text. On a large
// page, putting that text into the last tree is far cheaper than collecting anew.
import { isRootOrBody } from '../element/basics.js';
import { INVITING_CURSORS } from '../element/clickable.js';
import { closest, rootOf, shadowOf, squeeze } from '../element/dom.js';
import { Listens, listensFor } from '../element/listeners.js';
import { isEmbeddedInName } from '../element/names.js';
import { nodeFor } from './nodes.js';
import { NAMED_BY_CONTENT, roleOf, wordSet } from '../element/roles.js';

const LONGEST_RETEXT = 1000;
const TYPED_ROLES = wordSet('textbox searchbox combobox');
const REFERRING_ATTRIBUTES = ['aria-labelledby', 'aria-describedby', 'aria-errormessage'];

/**
 * Reports whether item shows el's own text as it is, and nothing more.
 * @param {Part} part
 * @param {Item | undefined} item
 * @returns {item is OutlineNode}
 */
export function isPlainBlock({ el, children }, item) {
  if (typeof item !== 'object' || item.k || item.n || typeof item.c?.[0] !== 'string') return false;
  return children.length === 1 && el.childElementCount === 0 && item.c[0] === el.textContent && !shadowOf(el);
}

/**
 * Returns the element whose text alone a mutation changed, or null if it did more.
 * @param {MutationRecord} record
 */
export function retextedBy({ type, target, addedNodes, removedNodes }) {
  if (type === 'characterData') return target.parentElement;
  const onlyText = type === 'childList' && [...addedNodes, ...removedNodes].every((node) => node instanceof Text);
  return onlyText && target instanceof Element ? target : null;
}

/**
 * Puts el's new text into its part and its node. Returns false if that text may matter anywhere else.
 * @param {Element} el
 * @param {PlainBlock | undefined} block
 */
export function retext(el, block) {
  const text = el.textContent ?? '';
  const plain = el.childElementCount === 0 && text && text.length <= LONGEST_RETEXT && text === squeeze(text);
  if (!block || !plain || closest(el, namesSomething)) return false;
  block.node.c = [text];
  block.part.children = [text];
  return true;
}

/**
 * Reports whether a mutation only wrote a text field's value attribute, as React does at each key.
 * @param {MutationRecord} record
 */
export function mirrorsValue({ attributeName, target }) {
  return attributeName === 'value' && target instanceof HTMLInputElement && TYPED_ROLES.has(roleOf(target)) && !isEmbeddedInName(target);
}

/**
 * Puts a field's new value into its node. Returns false if that value may matter anywhere else.
 * @param {DescribedField} field
 */
export function revalue(field) {
  const { el, node, flags } = field;
  const { r: role = '', n: name = '' } = node;
  if (!TYPED_ROLES.has(role) || node.c || isEmbeddedInName(el)) return false;
  const now = nodeFor(el, role, name, [], flags);
  if (now.t !== node.t) return false;
  node.s = now.s;
  field.value = el.value;
  return true;
}

/**
 * Reports whether the text in el could be part of a name or a state.
 * @param {Element} el
 */
function namesSomething(el) {
  const naming = 'label,legend,caption,[tabindex],[draggable],[title],[aria-label]:not(main,nav,header,[role])';
  if (NAMED_BY_CONTENT.has(roleOf(el)) || el.matches(naming)) return true;
  if (INVITING_CURSORS.has(getComputedStyle(el).cursor) || (listensFor(el, Listens.press) && !isRootOrBody(el))) return true;
  const id = CSS.escape(el.getAttribute('id') ?? '');
  return id !== '' && rootOf(el).querySelector(REFERRING_ATTRIBUTES.map((name) => `[${name}~="${id}"]`).join()) !== null;
}
