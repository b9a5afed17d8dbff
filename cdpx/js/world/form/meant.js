// Which field a caller means by an element: the one that it labels, wraps or is drawn for.
import { segmentsOf } from './dates.js';
import { closest, descendants, parentOf, squeeze } from '../element/dom.js';
import { editorTextBox, hiddenFieldFor } from '../element/editors.js';
import { kindOf } from './fields.js';
import { Listens, listensFor } from '../element/listeners.js';
import { authoredName, labelsOf } from '../element/names.js';
import { isBackingField, isControl, isEditingHost } from '../element/roles.js';
import { isVisible } from '../element/visibility.js';

/**
 * Returns the field that el is, labels, lies in or wraps.
 * @param {Element} el
 */
export function fieldAt(el) {
  const opener = el.matches('input:disabled') && el.closest('[aria-haspopup]');
  if (opener && kindOf(opener) === 'combobox') return opener; // the input only shows the choice
  const kind = kindOf(el);
  const box = isBackingField(el) ? parentOf(el) : el;
  if (box && isSegmented(box)) return box;
  if (kind && (kind !== 'editor' || isEditingHost(el) || editorTextBox(el))) return el;
  const outer = closest(el, (up) => isEditingHost(up) || (up instanceof HTMLLabelElement && up.control));
  if (outer) return outer instanceof HTMLLabelElement ? outer.control ?? outer : outer;
  const inner = [...descendants(el)].filter((child) => kindOf(child) && kindOf(child) !== 'option')
    .filter((child) => child.checkVisibility() || kindOf(child) === 'file');
  const used = inner.length > 1 ? inner.filter((child) => !isBackingField(child)) : inner;
  return used.length === 1 ? used[0] : hiddenFieldFor(el) ?? fileInputBeside(el) ?? el;
}

/**
 * Returns the widget that a page draws after a field that it has taken away. Such a widget does not follow the field's value.
 * @param {Element} el
 */
export function standInFor(el) {
  if (isWrappedSelect(el)) return listFor(el, /** @type {HTMLElement} */ (el.parentElement));
  const box = el.nextElementSibling;
  const isAway = el instanceof HTMLSelectElement ? !el.checkVisibility() : box && kindOf(el) === 'text' && !isVisible(el);
  if (!isAway || !(box instanceof HTMLElement)) return null;
  const thumbs = el instanceof HTMLInputElement ? el.parentElement?.querySelectorAll(':scope > [role=slider]') : null;
  if (thumbs?.length === 1) return thumbs[0];
  if (!box.checkVisibility() || box.matches('[name]') || box.querySelector('[name]')) return null;
  if (el instanceof HTMLSelectElement) return listFor(el, box);
  if (!labelsOf(el).some(isVisible)) return null;
  const inner = fieldAt(box);
  return /text|editor/.test(kindOf(inner)) && !labelsOf(inner).length && !authoredName(inner) ? inner : null;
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
 * Reports whether el is a hidden select that lies within the list that is drawn for it.
 * @param {Element} el
 * @returns {el is HTMLSelectElement}
 */
function isWrappedSelect(el) {
  return el instanceof HTMLSelectElement && !el.checkVisibility() && !!el.parentElement?.checkVisibility()
    && el.parentElement.matches('.dropdown:is([tabindex],:has(> input))');
}

/**
 * @param {HTMLSelectElement} select
 * @param {HTMLElement} box
 */
function listFor(select, box) {
  const lists = '[role=combobox],[role=listbox],ul,[class*=select],.dropdown';
  const showsChoice = [...select.selectedOptions].every(({ value, label }) => !value || squeeze(box.innerText).includes(squeeze(label)));
  if (!showsChoice || !(box.matches(lists) || box.querySelector(lists))) return null;
  return [...box.querySelectorAll('[role=combobox],input')].find(isVisible) ?? box;
}

/** @param {Element} el */
export function isSegmented(el) {
  const otherField = 'textarea,select,input:not([tabindex="-1"],[type=hidden],[hidden],[role=spinbutton])';
  return segmentsOf(el).length > 0 && !el.querySelector(otherField);
}

/**
 * Returns the file input of the drop zone that el is the caption of.
 * @param {Element} el
 */
function fileInputBeside(el) {
  const inputs = closest(el, isControl) ? [] : [...parentOf(el)?.querySelectorAll(':scope > input[type=file]') ?? []];
  const oneHidden = inputs.length === 1 && inputs[0].clientWidth <= 1;
  return oneHidden && !listensFor(el, Listens.press) && parentOf(el) !== document.body ? inputs[0] : null;
}
