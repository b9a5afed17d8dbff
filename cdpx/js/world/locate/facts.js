// What a locator can read of an element. A fact is null where it does not apply.
import { isTick } from '../element/basics.js';
import { disclosedValue } from '../query/list.js';
import { drawnBounds, wholePixels } from '../act/placement.js';
import { isDisabled } from '../element/states.js';
import { isVisible } from '../element/visibility.js';
import { disclosedAttribute, disclosedHTML } from '../read/withheld.js';

/** @type {Map<string, (el: Element, attribute: string) => unknown>} */
export const FACTS = new Map(Object.entries(/** @type {Record<string, (el: Element, attribute: string) => unknown>} */ ({
  textContent: (el) => el.textContent.toWellFormed(),
  innerText: (el) => (el instanceof HTMLElement ? el.innerText : el.textContent).toWellFormed(),
  outerHTML: disclosedHTML,
  title: () => document.title.toWellFormed(),
  attribute: (el, name) => disclosedAttribute(el, name)?.toWellFormed() ?? null,
  value: (el) => disclosedValue(labelledControl(el))?.toWellFormed() ?? null,
  visible: isVisible,
  disabled: (el) => isDisabled(labelledControl(el)),
  editable: (el) => labelledControl(el).matches(':read-write,select:enabled'),
  checked: (el) => tickOf(labelledControl(el)),
  options: (el) => optionFacts(labelledControl(el)),
  focused: (el) => labelledControl(el).matches(':focus'),
  empty: (el) => (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? !el.value : !el.textContent.trim()),
  style: (el, name) => getComputedStyle(el).getPropertyValue(name).toWellFormed(),
  shareInView,
  box: (el) => (isVisible(el) ? wholePixels(drawnBounds(el)) : null),
})));

/** @param {Element} el */
function labelledControl(el) {
  return (el.matches('input,textarea,select,button,[role]') ? null : el.closest('label')?.control) ?? el;
}

/** @param {Element} el */
function tickOf(el) {
  if (isTick(el)) return el.matches(':checked');
  return el.ariaChecked === null ? null : el.ariaChecked === 'true';
}

/** @param {Element} el */
function optionFacts(el) {
  return el instanceof HTMLSelectElement ? [...el.options].map(({ value, label, selected }) => ({ value, label, selected })) : null;
}

/**
 * Returns how much of el lies within its frame's viewport and the boxes that clip it, from 0 to 1.
 * @param {Element} el
 */
function shareInView(el) {
  const box = el.getBoundingClientRect();
  let [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  let [right, bottom] = [Math.min(box.right, innerWidth), Math.min(box.bottom, innerHeight)];
  for (let outer = el.parentElement; outer && outer !== document.body; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflow === 'visible') continue;
    const clip = outer.getBoundingClientRect();
    [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
    [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
  }
  return isVisible(el) && right > left && bottom > top ? ((right - left) * (bottom - top)) / (box.width * box.height) : 0;
}
