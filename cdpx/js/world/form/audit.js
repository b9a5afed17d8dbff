// What keeps a form from being sent: required fields that are empty, and values that it rejects.
import { squeeze } from '../element/dom.js';
import { kindOf, valueOf } from './fields.js';
import { describe } from '../locate/find.js';
import { choiceShownBy } from './form.js';
import { captionOf, formFieldsIn, groupAround, isOnShow, Questions, tickKind } from './questions.js';
import { isDisabled, pageMessage } from '../element/states.js';
import { selectorWriter } from '../locate/unique.js';

/** What a custom list shows while nothing is chosen. */
const LIST_PROMPT = /^[\s\p{P}]*((please )?(choose|select|pick)( (an? |one|your ).*)?)?[\s\p{P}]*$/iu;

/** @param {Element} el */
function auditedKind(el) {
  if (el instanceof HTMLTextAreaElement) return 'textarea';
  const kind = kindOf(el);
  return tickKind(el) || (kind === 'editor' ? 'contenteditable' : kind === 'select' || kind === 'combobox' ? 'select' : 'text');
}

/** @param {Element} el */
function isDemanded(el) {
  return el.matches(':required,[aria-required=true i]');
}

/** @param {Element} el */
function isUnanswered(el) {
  const kind = kindOf(el);
  if (kind === 'toggle') return valueOf(el, kind) !== 'true';
  if (el instanceof HTMLSelectElement) return ![...el.selectedOptions].some((option) => option.value);
  if (el instanceof HTMLInputElement && el.validity.badInput) return false;
  if (kind !== 'combobox' && (el.getAttribute('role') !== 'combobox' || el.matches(':required'))) return !valueOf(el, kind).trim();
  return el.hasAttribute('data-placeholder') || LIST_PROMPT.test(choiceShownBy(el));
}

/**
 * Returns why the page or the browser rejects el, or undefined if neither does.
 * @param {Element} el
 */
function complaintAbout(el) {
  const { willValidate, validity, validationMessage } = /** @type {HTMLInputElement} */ (el);
  // The browser's words for an empty field add nothing.
  const native = willValidate && !validity.valid && (validity.customError || !validity.valueMissing) ? validationMessage : undefined;
  const marked = (el.getAttribute('aria-invalid') || 'false') !== 'false';
  return marked ? pageMessage(el) ?? native ?? '' : native;
}

/**
 * Returns one entry for each field or question that is missing or rejected. Mirrors form.Problem.
 * @param {boolean} withSelectors
 */
export function auditFields(withSelectors) {
  const fields = formFieldsIn(document);
  const questions = new Questions();
  const selectorOf = withSelectors ? selectorWriter() : null;
  /** @param {Element} el */
  const questionFor = (el) => {
    if (tickKind(el) === 'radio') return questions.groupOf(el, fields);
    // A required group of checkboxes needs any one of them.
    const group = tickKind(el) && !isDemanded(el) ? groupAround(el) : null;
    return group && isDemanded(group) ? group : el;
  };
  return [...Map.groupBy(fields, questionFor)].flatMap(([question, members]) => {
    const el = members.find((member) => !isDisabled(member) && isOnShow(member));
    if (!el) return [];
    const grouped = tickKind(el) === 'radio' || question !== el;
    const group = grouped ? groupAround(el) : null;
    const parts = group ? [...members, group] : members;
    const missing = parts.some(isDemanded) && members.every(isUnanswered);
    const message = parts.map(complaintAbout).find((complaint) => complaint !== undefined);
    if (!missing && message === undefined) return [];
    const name = el.getAttribute('name') ?? '';
    const asked = questions.of(el)[0]?.text;
    const label = squeeze((grouped ? asked || name : '') || captionOf(el) || asked || name || el.getAttribute('id'));
    const groupName = grouped ? name : '';
    return { field: describe(el), missing, kind: auditedKind(el), label, message, groupName, selector: selectorOf?.(el) };
  });
}
