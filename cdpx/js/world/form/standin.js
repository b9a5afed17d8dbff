// The widgets that pages draw in place of a field, which they keep out of sight.
import { descendants, encloses, idOf, parentOf, squeeze } from '../element/dom.js';
import { kindOf } from './fields.js';
import { fieldAt } from './meant.js';
import { authoredName, labelsOf } from '../element/names.js';
import { isBackingField, isEditingHost } from '../element/roles.js';
import { isClippedAway, isVisible } from '../element/visibility.js';

const DRAWN_LIST = '[role=combobox],[role=listbox],ul,[class*=select],.dropdown';

/**
 * Returns the widget that a page draws for a field that it has taken away. Such a widget does not follow the field's value.
 * @param {Element} el
 */
export function standInFor(el) {
  if (el instanceof HTMLSelectElement) return isPutAway(el) ? listDrawnFor(el) : null;
  const box = el.nextElementSibling;
  if (!box || kindOf(el) !== 'text' || isVisible(el)) return null;
  const thumbs = el instanceof HTMLInputElement ? el.parentElement?.querySelectorAll(':scope > [role=slider]') : null;
  if (thumbs?.length === 1) return thumbs[0];
  if (!labelsOf(el).some(isVisible)) return null;
  const editors = el instanceof HTMLTextAreaElement ? [...descendants(box)].filter(mayBeRichEditor) : [];
  if (editors.length === 1) return editors[0]; // whatever its library calls it, and whatever its toolbar holds
  if (!mayStandIn(box)) return null;
  const inner = fieldAt(box);
  return /text|editor/.test(kindOf(inner)) && !labelsOf(inner).length && !authoredName(inner) ? inner : null;
}

/** @param {Element} el */
function mayBeRichEditor(el) {
  return (el.localName === 'iframe' || isEditingHost(el)) && isVisible(el) && !labelsOf(el).length;
}

/** Returns the id of the body if the whole document is an editor, or else 0. */
export function editedBody() {
  return document.body?.isContentEditable ? idOf(document.body) : 0;
}

/**
 * Reports whether input is the field of a list that is drawn for a select, after it or around it.
 * @param {Element} input
 */
export function searchesSelect(input) {
  const boxes = [input.parentElement, input.parentElement?.parentElement];
  const selects = boxes.flatMap((box) => [box?.previousElementSibling, box?.querySelector(':scope > select')]);
  return selects.some((select) => select instanceof HTMLSelectElement && standInFor(select) === input);
}

/**
 * Reports whether no person can use a select. A backing field does not count, since its widget follows it as it follows autofill.
 * @param {HTMLSelectElement} select
 */
function isPutAway(select) {
  if (!select.checkVisibility()) return true;
  return select.tabIndex < 0 && !isBackingField(select) && (!isVisible(select) || isClippedAway(getComputedStyle(select)));
}

/**
 * A box that holds a field of the form is no mere drawing of the one before it.
 * @param {Element | null} box
 */
function mayStandIn(box) {
  return !!box?.checkVisibility() && !box.matches('[name]') && !box.querySelector('[name]');
}

/**
 * Returns the control of the list that is drawn around a select or after it, and shows its choice.
 * @param {HTMLSelectElement} select
 */
function listDrawnFor(select) {
  const parent = select.parentElement;
  const around = parent?.matches('.dropdown:is([tabindex],:has(> input))') ? parent : parent?.closest('[role=combobox],[role=listbox]');
  const box = around ?? (mayStandIn(select.nextElementSibling) ? select.nextElementSibling : null);
  if (!(box instanceof HTMLElement) || !box.checkVisibility() || !(box.matches(DRAWN_LIST) || box.querySelector(DRAWN_LIST))) return null;
  const shown = squeeze(`${box.innerText} ${box.querySelector('input')?.value ?? ''}`);
  const showsChoice = [...select.selectedOptions].every(({ value, label }) => !value || shown.includes(squeeze(label)));
  return showsChoice ? [...box.querySelectorAll('[role=combobox],input')].find(isVisible) ?? box : null;
}

/**
 * Reports whether two fields that go by one label are one widget, of which other is the part to use.
 * @param {Element} el
 * @param {Element} other
 */
export function yieldsTo(el, other) {
  /** @param {Element} field */
  const isStore = (field) => isBackingField(field) || (field instanceof HTMLSelectElement && isPutAway(field));
  if (isStore(other)) return false;
  if (isStore(el)) return encloses(other, el) || encloses(parentOf(el) ?? el, other);
  return el.role === 'combobox' && encloses(el, other);
}
