// What a form asks: its fields, the questions above them, and the options that answer one question.
import { surfacesOf } from '../act/surfaces.js';
import { hasWords, NATIVE_FIELDS } from '../element/basics.js';
import { closest, descendants, isText, parentOf, rootOf, squeeze } from '../element/dom.js';
import { segmentsOf } from './dates.js';
import { isLabelledButton, kindOf } from './fields.js';
import { modalOver } from '../element/modal.js';
import { authoredName, labelsOf, nameOf } from '../element/names.js';
import { roleOf } from '../element/roles.js';
import { isInert } from '../element/states.js';
import { isVisible } from '../element/visibility.js';

export const MAYBE_FIELD = `input:not([type=hidden]),select,textarea,button[type=button][id],
  [role],[contenteditable],[aria-haspopup=listbox],[aria-pressed]`;
/** A menu button sets nothing, and a lone button that stays pressed is a tool, such as "Show password". */
const SETTING_BUTTON = '[aria-haspopup=listbox],[role=group] > [aria-pressed]:not(:only-of-type)';
/** How many boxes may lie between a field and the text that asks for it. */
const QUESTION_LEVELS = 6;
const LONGEST_QUESTION = 500;

/**
 * @typedef {object} Question
 * @property {Node} node
 * @property {string} text
 */

/** @param {Element} el */
function isFormField(el) {
  if (!el.matches(MAYBE_FIELD)) return false;
  const role = roleOf(el);
  if (role === 'group') return segmentsOf(el).length > 0;
  if (role === 'button') return el.matches(SETTING_BUTTON) || isLabelledButton(el);
  // A radio group is answered through its radios, unless only Chrome knows them to be radios.
  if (role === 'radiogroup') return !descendants(el).some(tickKind);
  return !['', 'option'].includes(kindOf(el));
}

/**
 * Returns the fields below scope. A widget and the native field within it count once.
 * @param {ParentNode} scope
 */
export function formFieldsIn(scope) {
  const fields = [...descendants(scope)].filter(isFormField);
  const widgets = new Set(fields.filter((el) => /toggle|combobox/.test(kindOf(el))));
  /** @param {Element} el */
  const widgetOf = (el) => {
    const root = el.getRootNode();
    return root instanceof ShadowRoot && kindOf(root.host) === 'toggle' ? root.host : /** @type {Element} */ (el.parentElement);
  };
  return fields.filter((el) => !widgets.has(widgetOf(el)) || isVisible(el) && kindOf(el) !== 'toggle');
}

/**
 * Returns radio or checkbox for what is ticked, and '' for any other field.
 * @param {Element} el
 */
export function tickKind(el) {
  if (kindOf(el) !== 'toggle') return '';
  return roleOf(el).endsWith('radio') ? 'radio' : 'checkbox';
}

/**
 * Reports whether a person sees the field, or the label that is drawn in its place.
 * @param {Element} el
 */
export function isOnShow(el) {
  const seen = /toggle|file/.test(kindOf(el)) || el.checkVisibility() ? surfacesOf(el).length > 0 : false;
  return seen && !modalOver(el) && !isInert(el);
}

/**
 * Returns a field's own label, also while it is hidden.
 * @param {Element} el
 */
export function captionOf(el) {
  const hiddenLabel = el.checkVisibility() ? '' : squeeze(labelsOf(el)[0]?.textContent);
  return hiddenLabel || nameOf(el) || (tickKind(el) ? squeeze(trailingCaption(el)?.textContent) : '');
}

/**
 * Returns the loose text that follows a radio or checkbox with no label.
 * @param {Element} el
 */
function trailingCaption(el) {
  let next = el.nextSibling;
  while (isText(next) && !next.data.trim()) next = next.nextSibling;
  return isText(next) || (next instanceof Element && !next.matches(MAYBE_FIELD) && !next.querySelector(MAYBE_FIELD)) ? next : null;
}

/**
 * Returns the name of the section in which el is the only field.
 * @param {Element} el
 */
export function sectionNameOf(el) {
  const section = el.closest('section,[role=region]');
  const name = section && authoredName(section);
  return name && !descendants(section).some((other) => other !== el && isFormField(other) && isVisible(other)) ? name : '';
}

/** @param {Element} el */
export function groupAround(el) {
  return closest(parentOf(el), (up) => up.localName === 'fieldset' || /^(radio)?group$/.test(up.getAttribute('role') ?? ''));
}

/**
 * Reports whether two radios or checkboxes may answer the same question.
 * @param {Element} el
 * @param {Element} other
 */
function mayBePeers(el, other) {
  if (!tickKind(el) || tickKind(el) !== tickKind(other)) return false;
  if (el instanceof HTMLInputElement && other instanceof HTMLInputElement && el.type === 'radio' && el.name) {
    return el.name === other.name && el.form === other.form && rootOf(el) === rootOf(other);
  }
  return groupAround(el) === groupAround(other);
}

/**
 * Returns those of fields that may answer the same question as el, which is a radio or a checkbox.
 * @param {Element} el
 * @param {Element[]} fields
 */
export function peersOf(el, fields) {
  const name = el instanceof HTMLInputElement && el.type === 'radio' ? el.name : '';
  return fields.filter((other) => (!name || other.getAttribute('name') === name) && mayBePeers(el, other));
}

/** Finds the questions of fields. It remembers its answers, so it lasts for one look at the page. */
export class Questions {
  /** @type {Map<Element, Question | null>} */
  #leads = new Map();

  /**
   * Returns what may be el's question, the likeliest first.
   * @param {Element} el
   * @returns {Question[]}
   */
  of(el) {
    let group = groupAround(el);
    // A widget's own group of options may stand nameless in the fieldset that asks.
    if (group && !nameOf(group)) group = groupAround(group);
    const named = group && nameOf(group) ? { node: group, text: nameOf(group) } : null;
    const lead = this.#leadOf(el);
    if (!named || !group) return lead ? [lead] : [];
    if (!tickKind(el) && lead) return [lead];
    if (!tickKind(el)) return group.querySelector(NATIVE_FIELDS) === el ? [named] : [];
    if (!lead || lead.text === named.text) return [named];
    if (!group.contains(lead.node)) return holdsIdleLabel(lead.node) ? [named, lead] : [named];
    // A fieldset with other fields in it is a section, and the text before the options is their question.
    return [...group.querySelectorAll(NATIVE_FIELDS)].every((other) => mayBePeers(el, other)) ? [named, lead] : [lead, named];
  }

  /**
   * Returns a value that the options of one question share.
   * @param {Element} el
   * @param {Element[]} fields
   */
  groupOf(el, fields) {
    if (el instanceof HTMLInputElement && el.type === 'radio' && el.name) {
      return fields.find((other) => other instanceof HTMLInputElement && other.name === el.name && mayBePeers(el, other)) ?? el;
    }
    return this.of(el)[0]?.node ?? groupAround(el) ?? (tickKind(el) === 'radio' ? parentOf(el) : null) ?? el;
  }

  /** @param {Element} el */
  #leadOf(el) {
    if (!this.#leads.has(el)) this.#leads.set(el, this.#textBefore(el));
    return this.#leads.get(el) ?? null;
  }

  /**
   * Returns the nearest text before el that belongs to no other field.
   * @param {Element} el
   * @returns {Question | null}
   */
  #textBefore(el) {
    let box = /** @type {Element | null} */ (el);
    for (let level = 0; box && box !== document.body && level <= QUESTION_LEVELS; level++, box = parentOf(box)) {
      for (let node = box.previousSibling; node; node = node.previousSibling) {
        const earlier = lastFieldIn(node) ?? fieldCaptionedBy(node);
        if (earlier === el) continue;
        if (earlier) return mayBePeers(el, earlier) ? this.#leadOf(earlier) : null;
        const shown = node instanceof HTMLElement && node.checkVisibility() ? node.innerText : '';
        const text = squeeze(isText(node) ? node.data : shown);
        const ownCaption = box instanceof HTMLElement && box.parentElement?.localName === 'label' && tickKind(el);
        if (hasWords(text) && !ownCaption) return { node, text: text.slice(0, LONGEST_QUESTION) };
      }
    }
    return null;
  }
}

/**
 * Reports whether node is a label with no control, as the label of a group is.
 * @param {Node} node
 */
function holdsIdleLabel(node) {
  const label = node instanceof Element && (node.querySelector('label') ?? node);
  return label instanceof HTMLLabelElement && !label.control;
}

/** @param {Node} node */
function lastFieldIn(node) {
  return node instanceof Element ? [node, ...descendants(node)].findLast(isFormField) : undefined;
}

/**
 * Returns the field before node that node is the caption of.
 * @param {Node} node
 */
function fieldCaptionedBy(node) {
  const before = /** @type {Element | Text} */ (node).previousElementSibling;
  if (!before || !isFormField(before)) return null;
  if (node instanceof HTMLLabelElement && node.control) return node.control === before ? before : null;
  return tickKind(before) && !nameOf(before) && trailingCaption(before) === node ? before : null;
}
