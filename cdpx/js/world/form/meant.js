// Which field a caller means by an element: the one that it labels, lies in or wraps.
import { segmentsOf } from './dates.js';
import { closest, descendants, parentOf } from '../element/dom.js';
import { editorTextBox, hiddenFieldFor } from '../element/editors.js';
import { kindOf } from './fields.js';
import { Listens, listensFor } from '../element/listeners.js';
import { isBackingField, isControl, isEditingHost } from '../element/roles.js';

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
