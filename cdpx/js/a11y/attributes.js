// Rules for role and aria-* attributes.
import { isTick } from '../world/element/basics.js';
import { referenced } from '../world/element/dom.js';
import { wordSet } from '../world/element/roles.js';
import { ALLOWED_VALUES, GLOBAL_ATTRIBUTES, NEEDED_ATTRIBUTE, NUMBERS, POINTERS, ROLES_TAKING } from './aria.js';
import { UNNAMEABLE, WHOLE_NUMBERS, WIDGETS } from './aria.js';

/** @import { Rule, Subject } from './subjects.js' */

/** With no role of their own, these drop a name. A custom element is not among them, as it often hands its label to a control within. */
const PLAIN_TAGS = wordSet('a abbr b bdi bdo cite code data del div em i ins kbd p pre q s samp small span strong sub sup time u var');
/** The elements that have a state without the attribute for it. */
const NATIVE_SOURCES = new Map(Object.entries({
  checked: 'input:is([type=checkbox],[type=radio])', expanded: 'select', level: 'h1,h2,h3,h4,h5,h6', valuenow: 'input,meter,progress',
}));

/**
 * Returns a sentence about the ARIA attributes that fail test, if any do.
 * @param {Subject} subject
 * @param {(name: string, value: string) => unknown} test
 * @param {string} problem
 */
function attributesThat({ aria }, test, problem) {
  const names = [...aria].filter(([name, value]) => test(name, value)).map(([name]) => `aria-${name}`);
  return names.length > 0 && `has ${names.join(', ')}, ${problem}`;
}

/** @param {Subject} subject */
function unsupportedAttributes(subject) {
  const { el, role, aria } = subject;
  if (!aria.size || /^(doc|graphics)-/.test(role)) return false;
  /** @type {(name: string, value: string) => boolean} */
  const saysNothing = (name, value) => value === 'false'
    && (name === 'required' || (name === 'multiline' && el.hasAttribute('contenteditable')));
  return attributesThat(subject, (name, value) => ROLES_TAKING.get(name)?.has(role) === false && !saysNothing(name, value),
    role ? `which the role ${role} does not take` : 'but no role that takes it');
}

/**
 * @param {Subject} subject
 * @param {string} name
 * @param {string} value
 */
function isBadValue({ el, aria }, name, value) {
  if (!value) return false;
  if (WHOLE_NUMBERS.has(name)) return !/^[-+]?\d+$/.test(value);
  if (NUMBERS.has(name)) return Number.isNaN(Number(value));
  if (!POINTERS.has(name)) return ALLOWED_VALUES.get(name)?.has(value.toLowerCase()) === false;
  // What is closed need not have been drawn yet.
  const closed = aria.get('expanded') === 'false' || aria.get('selected') === 'false' || (aria.get('haspopup') ?? 'false') !== 'false';
  return !(closed && /controls|owns/.test(name)) && referenced(el, `aria-${name}`).length === 0;
}

/** @param {Subject} subject */
function missingAttribute({ el, declared, aria, focusable }) {
  const needed = declared === 'separator' && focusable ? 'valuenow' : NEEDED_ATTRIBUTE.get(declared);
  if (!needed || el.matches(NATIVE_SOURCES.get(needed) ?? '')) return false;
  const isOpenBox = declared === 'combobox' && aria.get('expanded') === 'true';
  if (isOpenBox && !aria.get('controls') && !aria.get('owns')) return 'lacks aria-controls';
  return !aria.get(needed) && !(declared === 'slider' && aria.get('valuetext')) && `lacks aria-${needed}, which the role ${declared} needs`;
}

/** @param {Subject} subject */
function droppedName(subject) {
  const { role, tag, aria } = subject;
  if (!aria.get('label') && !aria.get('labelledby')) return false;
  const plain = !role && PLAIN_TAGS.has(tag);
  // Within a control, the label becomes part of that control's name.
  if (plain && WIDGETS.has(subject.closest((up) => up.role && up.role !== 'none')?.role ?? '')) return false;
  return (plain || UNNAMEABLE.has(role)) && !subject.holdsText() && 'has an ARIA label, but no role that takes one';
}

/** @param {Subject} subject */
function outOfPlaceAttributes(subject) {
  const { el, role, aria } = subject;
  if (el instanceof HTMLInputElement && isTick(el) && aria.get('checked')) {
    const state = el.indeterminate ? 'mixed' : String(el.checked);
    return aria.get('checked')?.toLowerCase() !== state && 'has an aria-checked that contradicts its state';
  }
  if (role !== 'row' || !/^(grid|table)$/.test(subject.closest((up) => /^(grid|table|treegrid)$/.test(up.role))?.role ?? '')) return false;
  return attributesThat(subject, (name) => /^(expanded|level|posinset|setsize)$/.test(name), 'which a row takes only in a treegrid');
}

/** @type {Rule[]} */
export const ATTRIBUTE_RULES = [
  {
    id: 'aria-roles', impact: 'critical',
    check: ({ el, declared }) => !declared && !!el.getAttribute('role')?.trim() && 'has a role that ARIA does not define',
  },
  {
    id: 'aria-valid-attr', impact: 'critical',
    check: (subject) => attributesThat(subject, (name) => !GLOBAL_ATTRIBUTES.has(name) && !ROLES_TAKING.has(name), 'unknown to ARIA'),
  },
  {
    id: 'aria-valid-attr-value', impact: 'critical',
    check: (subject) => attributesThat(subject, (name, value) => isBadValue(subject, name, value), 'with a wrong value or a missing id'),
  },
  { id: 'aria-allowed-attr', impact: 'critical', check: unsupportedAttributes, blamesRole: true },
  { id: 'aria-required-attr', impact: 'critical', check: missingAttribute },
  { id: 'aria-prohibited-attr', impact: 'serious', check: droppedName },
  { id: 'aria-conditional-attr', impact: 'serious', check: outOfPlaceAttributes },
];
