// What a model would get wrong about an element from its role and name alone.
import { isTextField, isTick } from './basics.js';
import { looksCurrent, looksDisabled } from './classes.js';
import { closest, focusedElement, joinedText, referenced, squeeze } from './dom.js';
import { editorTextBox, isEditorAid } from './editors.js';
import { editorLines } from './editorlines.js';
import { FIELD_ROLES, isEditingHost, TABLE_ROLES, wordSet } from './roles.js';
import { showsDots } from './secretkind.js';
import { isChecked, looksTicked } from './ticked.js';
import { isVisible } from './visibility.js';

const CHECKABLE_ROLES = wordSet('checkbox radio switch menuitemcheckbox menuitemradio option treeitem');
const SELECTABLE_ROLES = wordSet('option tab treeitem row gridcell columnheader rowheader');
export const RANGE_ROLES = wordSet('slider spinbutton progressbar meter scrollbar');
/** Input types that the role does not give away, and that change what may be entered. */
const NOTED_TYPES = wordSet('password file month week datetime-local');
const VALUELESS_TYPES = wordSet('button submit reset image checkbox radio');

/**
 * @param {Element} el
 * @param {string} role
 * @returns {States}
 */
export function statesOf(el, role) {
  /** @type {States} */
  const states = {};
  if (el.getAttributeNames().some((name) => name.startsWith('aria-'))) addAriaStates(states, el, role);
  if (role === 'heading') states.level = Number(el.getAttribute('aria-level')) || Number(el.localName[1]) || 2;
  else if (role === 'disclosuretriangle') states.expanded = String(el.parentElement?.hasAttribute('open'));
  else if (el instanceof HTMLOptionElement) states.selected = el.selected;
  else if (isTextField(el) || el instanceof HTMLSelectElement) addNativeStates(states, el);
  else if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) addGaugeStates(states, el);
  else if (el instanceof HTMLElement && (isEditingHost(el) || role === 'textbox' || role === 'searchbox')) states.value = editorText(el);
  if (!states.checked && looksTicked(el, role)) states.checked = 'true';
  else if (looksCurrent(el, role)) states.current = true;
  if (role === 'textbox' && editorTextBox(el)) states.value = undefined; // only the words around the caret
  if (role === 'textbox') states.rows = editorLines(el);
  // This only says that the list cannot be searched, and would read as "cannot be changed".
  if (role === 'combobox' && el instanceof HTMLInputElement) states.readonly = undefined;
  if ((role !== 'link' && el.matches(':disabled')) || looksDisabled(el, role)) states.disabled = true;
  const popover = el instanceof HTMLButtonElement && el.popoverTargetElement;
  if (popover) states.expanded ??= String(popover.matches(':popover-open'));
  if (role !== 'link' && el.hasAttribute('id') && isActiveDescendant(el)) states.active = true;
  return states;
}

/** @param {Element} el */
function isActiveDescendant(el) {
  return focusedElement()?.getAttribute('aria-activedescendant') === el.getAttribute('id');
}

/**
 * @param {States} states
 * @param {Element} el
 * @param {string} role
 */
function addAriaStates(states, el, role) {
  /** @param {string} name */
  const aria = (name) => el.getAttribute(`aria-${name}`)?.toLowerCase() || undefined;
  /** @param {string} name */
  const isOn = (name) => (aria(name) ?? 'false') !== 'false' || undefined;
  if (CHECKABLE_ROLES.has(role) || role === 'clickable') states.checked = aria('checked');
  if (SELECTABLE_ROLES.has(role) || role === 'clickable') states.selected = isOn('selected');
  if (role === 'button' || role === 'clickable') states.pressed = aria('pressed');
  if (aria('sort') !== 'none') states.sort = aria('sort');
  if (role !== 'listbox') states.expanded = aria('expanded');
  states.current = isOn('current');
  states.busy = isOn('busy');
  states.required = isOn('required');
  states.readonly = FIELD_ROLES.has(role) ? isOn('readonly') : undefined;
  states.invalid = isOn('invalid');
  if (states.invalid) states.problem = pageMessage(el);
  if (RANGE_ROLES.has(role)) {
    states.value = el.getAttribute('aria-valuetext') ?? aria('valuenow');
    // Widgets give the largest number that they can for no bound at all.
    [states.min, states.max] = [aria('valuemin'), aria('valuemax')].map((bound) => (Math.abs(Number(bound)) >= 1e15 ? undefined : bound));
  }
  if (TABLE_ROLES.has(role)) states.rows = shareOfRows(el.querySelectorAll('tr,[role=row]'), aria('rowcount'));
}

/**
 * Returns "19/500" for a virtual grid or list that declares its full size.
 * @param {NodeListOf<Element>} rows
 * @param {string | null | undefined} declared
 */
export function shareOfRows(rows, declared) {
  // A grid with pinned columns draws each row in several parts.
  const present = new Set([...rows].map((row) => row.getAttribute('aria-rowindex') ?? row)).size;
  if (declared === '-1') return `${present}/?`;
  return Number(declared) > present ? `${present}/${Number(declared)}` : undefined;
}

/**
 * Returns the page's own words on why el is invalid.
 * @param {Element} el
 */
export function pageMessage(el) {
  for (const attribute of ['aria-errormessage', 'aria-describedby']) {
    const text = joinedText(referenced(el, attribute).filter((source) => source.checkVisibility()));
    if (text) return text;
  }
  return undefined;
}

/**
 * @param {States} states
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} el
 */
function addNativeStates(states, el) {
  if (el.required) states.required = true;
  // An untouched required field is not wrong yet.
  if (el.willValidate && !el.validity.valid && (!el.validity.valueMissing || el.matches(':user-invalid'))) {
    states.invalid = true;
    states.problem ??= el.validationMessage;
  }
  if (el instanceof HTMLSelectElement) {
    states.value = selectedLabels(el);
    states.options = el.length;
    if (isOpenSelect(el)) states.expanded = 'true';
    return;
  }
  if (el.readOnly && !isTick(el)) states.readonly = true;
  if (NOTED_TYPES.has(el.type)) states.type = el.type;
  if (isSecret(el)) states.filled = el.value !== '';
  else if (el instanceof HTMLInputElement && el.files) states.value = [...el.files].map((file) => file.name).join(', ');
  else if (!VALUELESS_TYPES.has(el.type)) states.value = el.getAttribute('aria-valuetext') ?? el.value;
  if (!el.value) states.placeholder = squeeze(el.placeholder);
  if (!(el instanceof HTMLInputElement)) return;
  if (isTick(el)) states.checked = el.type === 'checkbox' && el.indeterminate ? 'mixed' : String(isChecked(el));
  states.min = el.min || (el.type === 'range' ? '0' : states.min);
  states.max = el.max || (el.type === 'range' ? '100' : states.max);
}

/**
 * @param {States} states
 * @param {HTMLProgressElement | HTMLMeterElement} el
 */
function addGaugeStates(states, el) {
  if (!el.hasAttribute('value')) return;
  states.value ??= String(el.value);
  states.max = String(el.max);
}

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @param {Element} el a field that counts as a password field from now on */
export function markSecret(el) {
  passwordFields.add(el);
}

/**
 * Reports whether el's value must never leave the page. A password stays one
 * after its "show" button has made the field plain text.
 * @param {Element} el
 */
export function isSecret(el) {
  if (globalThis.typedSecrets?.has(el)) return true;
  if (!(el instanceof HTMLInputElement)) return passwordFields.has(el);
  if (el.type === 'password') passwordFields.add(el);
  return passwordFields.has(el) || /-password\b/.test(el.autocomplete) || showsDots(el);
}

/** @param {HTMLSelectElement} select */
export function isOpenSelect(select) {
  return CSS.supports('selector(:open)') && select.matches(':open');
}

/**
 * Returns an editor's text with one newline per line. innerText alone doubles
 * the breaks between paragraphs, and includes placeholders.
 * @param {HTMLElement} editor
 */
export function editorText(editor) {
  /** @type {(el: HTMLElement) => string} */
  const linesOf = (el) => {
    const own = [...el.childNodes].filter((part) => !isAid(part));
    const parts = own.filter((part) => part instanceof Element || part.nodeValue?.trim());
    const blocks = parts.filter((part) => part instanceof HTMLElement)
      .filter((part) => !getComputedStyle(part).display.startsWith('inline') && part.localName !== 'br');
    if (blocks.length && blocks.length === parts.length) {
      return blocks.filter((block) => block.checkVisibility() && (block.isContentEditable || isVisible(block)) && !isPlaceholder(block))
        .map(linesOf).join('\n');
    }
    if (own.length < el.childNodes.length) {
      return own.map((part) => (part instanceof HTMLElement ? part.innerText : part.textContent)).join('').replace(/\n$/, '');
    }
    const placeholder = [...el.querySelectorAll('[contenteditable=false]')].find(isPlaceholder);
    return placeholder && squeeze(placeholder.textContent) === squeeze(el.textContent) ? '' : el.innerText.replace(/\n$/, '');
  };
  return linesOf(editor).replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, '');
}

/** @param {Node} node */
function isAid(node) {
  return node instanceof HTMLElement && !node.isContentEditable && isEditorAid(node);
}

/** @param {Element} el */
function isPlaceholder(el) {
  return el.getAttribute('contenteditable') === 'false' && getComputedStyle(el).pointerEvents === 'none';
}

/** @param {Element} el */
export function isDisabled(el) {
  return !!closest(el, (up) => up.getAttribute('aria-disabled') === 'true' || up.matches(':disabled:not(fieldset)'));
}

/** @param {Element} el */
export function isInert(el) {
  return closest(el, (up) => up.hasAttribute('inert')) !== null;
}

/**
 * Returns a string that changes whenever a field does without a DOM mutation, in anything but its value.
 * @param {Element} el
 */
export function fieldFingerprint(el) {
  const field = /** @type {HTMLInputElement} */ (el);
  const choice = el instanceof HTMLSelectElement ? [isOpenSelect(el), ...[...el.selectedOptions].map((option) => option.index)] : '';
  const problem = field.validity.valid || field.validationMessage + el.matches(':user-invalid');
  return `${field.checked}|${field.indeterminate}|${choice}|${problem}`;
}

/** @param {HTMLSelectElement} select */
export function selectedLabels(select) {
  return [...select.selectedOptions].map((option) => squeeze(option.label)).join(', ');
}
