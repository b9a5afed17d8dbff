// What a person in the live view has given the focus to.
import { focusedElement, idOf } from '../element/dom.js';
import { kindOf, optionsOf } from '../form/fields.js';
import { nameOf } from '../element/names.js';
import { isOpenSelect } from '../element/states.js';

export function focusedFrameOwner() {
  const el = focusedElement();
  return el && /^i?frame$/.test(el.localName) ? el : null;
}

/** Mirrors screen.Focus. */
export function focusForViewer() {
  const el = focusedElement();
  if (!el) return {};
  if (!(el instanceof HTMLSelectElement && opensOwnWindow(el))) return { takesText: /^(text|editor|picker|slider)$/.test(kindOf(el)) };
  const options = optionsOf(idOf(el))
    .map((option, i) => ({ ...option, label: option.label.toWellFormed(), group: groupLabelOf(el.options[i]) }))
    .filter((_, i) => getComputedStyle(el.options[i]).display !== 'none');
  return { select: { id: idOf(el), name: nameOf(el).toWellFormed(), multiple: el.multiple, options } };
}

/**
 * A list that the page has styled is drawn in the page, and so is in the picture.
 * @param {HTMLSelectElement} select
 */
function opensOwnWindow(select) {
  return isOpenSelect(select) && getComputedStyle(select, '::picker(select)').appearance !== 'base-select';
}

/** @param {HTMLOptionElement} option */
function groupLabelOf(option) {
  return option.closest('optgroup')?.label.toWellFormed() ?? '';
}
