// A field being typed in changes only its own value, which is far cheaper to send than a tree.
import { isEmbeddedInName } from '../element/names.js';
import { nodeFor } from './nodes.js';
import { roleOf, wordSet } from '../element/roles.js';

const TYPED_ROLES = wordSet('textbox searchbox combobox');

/**
 * Reports whether a mutation only wrote a text field's value attribute, as React does at each key.
 * @param {MutationRecord} record
 */
export function mirrorsValue({ attributeName, target }) {
  return attributeName === 'value' && target instanceof HTMLInputElement && TYPED_ROLES.has(roleOf(target)) && !isEmbeddedInName(target);
}

/** @param {DescribedField} field */
export function hasNewValue({ el, value }) {
  return el.value !== value;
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
