// Reading and preparing form fields. The text itself arrives as real input.
import { barrier } from '../act/aim.js';
import { isTextField, isTick, mayScrollDown } from '../element/basics.js';
import { segmentedValue } from './dates.js';
import { closest, elementById, encloses, focusedElement, idOf, referenced, squeeze } from '../element/dom.js';
import { drawnLines, editorTextBox, isTerminal, skipsLines } from '../element/editors.js';
import { Listens, listensFor } from '../element/listeners.js';
import { fieldAt, isSegmented } from './meant.js';
import { labelsOf } from '../element/names.js';
import { FIELD_ROLES, isEditingHost, roleOf, wordSet } from '../element/roles.js';
import { SLACK_PX } from '../element/scrollers.js';
import { secretKindOf } from '../element/secretkind.js';
import { searchesSelect, standInFor } from './standin.js';
import { editorText, isDisabled, isOpenSelect, isSecret, selectedLabels } from '../element/states.js';
import { wrappersOf } from '../act/surfaces.js';
import { isChecked } from '../element/ticked.js';

/** A field that only shows its list's choice: keys move through the options. */
const UNTYPED_LIST = 'input[role=combobox][inputmode=none]:not([aria-autocomplete],[aria-haspopup=dialog])';
/** The role may be on the box around the field, as ARIA 1.1 had it. */
const LIST_FIELD = '[role=combobox],[role=combobox] input,[aria-haspopup],[aria-autocomplete]';
const PICKER_TYPES = wordSet('date time datetime-local month week color range');
const BUTTON_TYPES = wordSet('button submit reset image hidden');

/**
 * Mirrors read.Field.
 * @typedef {object} Field
 * @property {number} id
 * @property {string} kind text, editor, picker, segments, toggle, select, combobox, slider, file, option or ''
 * @property {string} type
 * @property {string} value
 * @property {boolean} secret
 * @property {boolean} readonly
 * @property {boolean} keyed whether the page follows its key presses but not its input events
 * @property {boolean} drawn whether it is the hidden field of an editor that draws its own text
 * @property {boolean} terminal whether it takes keys, but has no value to replace or read
 * @property {boolean} focused
 * @property {boolean} placeholder whether it may be only the likeness of a field, which a click turns into one
 * @property {boolean} partial whether it draws only some of its lines
 * @property {boolean} closed whether it says that it has a list, and that the list is shut
 * @property {boolean} multiple
 * @property {boolean} open
 * @property {boolean} suggests whether it is a text field with a list to choose from
 * @property {number[]} popups ids of the lists that it controls
 */

/** @param {Element} el */
export function kindOf(el) {
  if (el instanceof HTMLSelectElement) return 'select';
  if (el instanceof HTMLOptionElement && el.closest('select')) return 'option';
  if (editorTextBox(el)) return 'editor';
  if (el instanceof HTMLTextAreaElement) return 'text';
  if (el instanceof HTMLInputElement && !BUTTON_TYPES.has(el.type)) {
    if (isTick(el)) return 'toggle';
    return el.type === 'file' ? 'file' : PICKER_TYPES.has(el.type) ? 'picker' : 'text';
  }
  const role = roleOf(el);
  if (isEditingHost(el) || role === 'textbox' || role === 'searchbox') return 'editor';
  if (/checkbox|radio$|switch/.test(role) || el.hasAttribute('aria-pressed')) return 'toggle';
  if (role === 'slider' || role === 'spinbutton') return 'slider';
  const opensList = /^(listbox|menu|true)$/.test(el.getAttribute('aria-haspopup') ?? '') || isLabelledButton(el);
  return opensList || role === 'combobox' || role === 'listbox' || role === 'radiogroup' ? 'combobox' : '';
}

/**
 * A button that has a label of its own stands where a select would.
 * @param {Element} el
 */
export function isLabelledButton(el) {
  return el.matches('button[type=button][id]') && labelsOf(el).some((label) => label.htmlFor === el.id);
}

/**
 * @param {number} id
 * @returns {Field | null}
 */
export function inspectField(id) {
  const target = elementById(id);
  if (!target) return null;
  globalThis.watchTyping?.();
  const meant = fieldAt(target);
  const el = standInFor(meant) ?? meant;
  const input = /** @type {HTMLInputElement} */ (el);
  const kind = el !== meant && kindOf(meant) === 'select' ? 'combobox' : kindOf(el) || (isSegmented(el) ? 'segments' : '');
  const opensPicker = el.getAttribute('aria-haspopup') === 'dialog' && !input.readOnly && !/list|both/.test(el.ariaAutoComplete ?? '');
  const suggests = kind === 'text' && !opensPicker && (el.matches(LIST_FIELD) || searchesSelect(el));
  const expanded = el.getAttribute('aria-expanded') ?? (suggests ? el.closest('[role=combobox]')?.getAttribute('aria-expanded') : null);
  return {
    id: idOf(el),
    kind,
    type: isTextField(el) ? el.type : roleOf(el),
    value: valueOf(el, kind),
    secret: isSecret(el) || secretKindOf(el) !== '',
    readonly: (kind !== 'toggle' && input.readOnly === true) || el.matches(UNTYPED_LIST)
      || (FIELD_ROLES.has(roleOf(el)) && el.getAttribute('aria-readonly') === 'true')
      || (kind === 'editor' && el.getAttribute('contenteditable') === 'false'),
    keyed: el instanceof HTMLInputElement && listensFor(el, Listens.keys) && !listensFor(el, Listens.input),
    drawn: editorTextBox(el) !== null,
    terminal: isTerminal(el),
    focused: encloses(el, focusedElement()),
    placeholder: !suggests && !opensPicker && mayBePlaceholder(el, kind),
    partial: kind === 'editor' && skipsLines(el),
    closed: expanded === 'false',
    multiple: input.multiple === true || el.getAttribute('aria-multiselectable') === 'true',
    open: el instanceof HTMLSelectElement ? isOpenSelect(el) : expanded === 'true',
    suggests,
    popups: [...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns')].map(idOf),
  };
}

/**
 * @param {Element} el
 * @param {string} kind
 */
function mayBePlaceholder(el, kind) {
  if (kind === '') return getComputedStyle(el).cursor === 'text';
  return kind === 'text' && valueOf(el, kind) === '' && listensFor(el, Listens.press);
}

/**
 * @param {Element} el
 * @param {string} kind
 */
export function valueOf(el, kind) {
  const textBox = editorTextBox(el);
  if (textBox) return drawnLines(textBox);
  if (kind === 'segments') return segmentedValue(el);
  if (el instanceof HTMLSelectElement) return selectedLabels(el);
  if (isTextField(el)) {
    return kind === 'toggle' ? String(isChecked(/** @type {HTMLInputElement} */ (el))) : el.value;
  }
  if (kind === 'toggle') return el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed') ?? 'false';
  if (kind === 'slider') return el.getAttribute('aria-valuenow') ?? '';
  const face = kind === 'combobox' && el.querySelector('input:disabled');
  if (face instanceof HTMLInputElement && face.type === 'text') return face.value;
  return kind === 'editor' && el instanceof HTMLElement ? editorText(el) : squeeze(el.textContent);
}

/** @param {Element} el */
function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets a date, time, colour or range as its picker would; CDP input cannot
 * reach those. Returns false, changing nothing, if the field does not take the value.
 * @param {number} id
 * @param {string} value
 */
export function pickValue(id, value) {
  const input = elementById(id);
  if (!(input instanceof HTMLInputElement)) return false;
  const probe = document.createElement('input');
  probe.type = input.type;
  probe.value = value;
  if (value && !probe.value) return false;
  input.focus({ preventScroll: true });
  input.value = value;
  announceChange(input);
  return true;
}

/**
 * Drags a range to one step from value, and returns the key that takes the last step, or '' if there is none.
 * @param {number} id
 * @param {string} value
 */
export function approachValue(id, value) {
  const input = elementById(id);
  if (!(input instanceof HTMLInputElement) || input.step === 'any') return '';
  input.focus({ preventScroll: true });
  if (focusedElement() !== input) return '';
  const from = input.value;
  input.value = value;
  const goal = input.value;
  input.stepDown();
  const key = input.value === goal ? 'ArrowDown' : 'ArrowUp';
  if (input.value === goal) input.stepUp();
  if (input.value !== from) input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  return key;
}

/**
 * Lists a native select's options. Mirrors form.option.
 * @param {number} id
 */
export function optionsOf(id) {
  const select = elementById(id)?.closest('select');
  return [...(select?.options ?? [])].map((option) => ({
    id: idOf(option), label: squeeze(option.label), value: option.value, selected: option.selected,
    disabled: option.matches(':disabled') || option.hidden === true,
  }));
}

/**
 * Returns the id of the select around an option.
 * @param {number} id
 */
export function selectAround(id) {
  const select = elementById(id)?.closest('select');
  return select ? idOf(select) : 0;
}

/**
 * Selects exactly these options, as the select's own popup would.
 * @param {number} id
 * @param {number[]} optionIds
 */
export function chooseOptions(id, optionIds) {
  const select = elementById(id);
  if (!(select instanceof HTMLSelectElement)) return;
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = optionIds.includes(idOf(option));
  announceChange(select);
}

/**
 * Checks an element that is used without being seen, such as a hidden file input.
 * @param {number} id
 * @returns {Aim}
 */
export function checkUsable(id) {
  const el = elementById(id);
  if (!el) return { problem: 'gone' };
  return barrier(el) ?? (isDisabled(el) ? { problem: 'disabled' } : {});
}

/**
 * Scrolls a list by most of its height, or to its top, and returns whether it moved.
 * @param {number} id something in the list
 * @param {boolean} toTop
 */
export function scrollList(id, toTop) {
  const list = closest(elementById(id), (up) => up !== document.body && scrollsAsList(up));
  if (!list) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: toTop ? 0 : before + list.clientHeight * 0.9, behavior: 'instant' });
  return list.scrollTop !== before;
}

/**
 * A list that draws its own scroll bar hides its overflow.
 * @param {Element} el
 */
function scrollsAsList(el) {
  if (getComputedStyle(el).overflowY === 'hidden') return el.scrollHeight > el.clientHeight * 1.5;
  return mayScrollDown(el) && el.scrollHeight > el.clientHeight + SLACK_PX;
}

/**
 * Reports whether the box around a searchable list's input shows label as chosen. Some lists then no longer offer it.
 * @param {number} id
 * @param {string} label
 */
export function showsAsChosen(id, label) {
  const el = elementById(id);
  const box = el && (el.firstElementChild ? el : wrappersOf(el).at(-1));
  /** @param {Node} node */
  const says = (node) => squeeze(node.textContent) === label;
  const chips = [...box?.querySelectorAll('*') ?? []].filter((chip) => says(chip) || (chip.firstChild && says(chip.firstChild)));
  return chips.some((chip) => chip.checkVisibility() && !chip.closest('label,[role=listbox],[aria-live]')
    && !chip.querySelector('[role=listbox]'));
}

export function isMac() {
  return navigator.platform.startsWith('Mac');
}

/** @param {number} id */
export function clearFiles(id) {
  const input = elementById(id);
  if (!(input instanceof HTMLInputElement)) return;
  input.value = '';
  announceChange(input);
}

/**
 * Reports whether el takes dropped files, and is not a button that would open a chooser.
 * @param {number} id
 */
export function isDropZone(id) {
  const zone = closest(elementById(id), (up) => listensFor(up, Listens.drop) || roleOf(up) === 'button' || roleOf(up) === 'link');
  // A framework listens for every event at its root, keys included.
  return !!zone && listensFor(zone, Listens.drop) && !listensFor(zone, Listens.input);
}
