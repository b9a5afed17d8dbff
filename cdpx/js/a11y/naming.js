// Rules for what a screen reader calls a thing.
import { hasWords } from '../world/element/basics.js';
import { squeeze } from '../world/element/dom.js';
import { authoredName, labelsOf, nameOf, namingWithin } from '../world/element/names.js';
import { wordSet } from '../world/element/roles.js';
import { isVisible } from '../world/element/visibility.js';
import { WIDGETS } from './aria.js';
import { isSeen } from './drawn.js';
import { isComboboxPopup } from './subjects.js';

/** @import { GeneratedText } from '../world/element/generated.js' */
/** @import { Rule, Subject } from './subjects.js' */

const TYPED_FIELDS = 'textarea,input:not([type=hidden],[type=image],[type=button],[type=submit],[type=reset])';
/** These have rules of their own, whatever role they are given. */
const NAMED_BY_HTML = 'a[href],area,button,fieldset,figure,img,input,output,select,summary,table,textarea';
const SAID_ALOUD = wordSet('button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem');
/** A link or button with one of these roles is still read out by its text. */
const KEEPS_OWN_WORDS = /^(|directory|figure|generic|listitem|none|row|rowgroup|table|term|text|doc-.*|graphics-.*)$/;
const NO_GENERATED_TEXT = /** @type {GeneratedText} */ (/** @type {unknown} */ ({ mayBeOn: () => false }));

/** @param {Subject} subject */
function browsersName({ el, role }) {
  return nameOf(el, el.matches('a,button') && KEEPS_OWN_WORDS.test(role) ? 'button' : role);
}

/**
 * What a style sheet adds does not count, although the browser passes it on. It is mostly a glyph, and is lost with the sheet.
 * @param {Subject} subject
 */
function lacksName(subject) {
  if (subject.el.matches('input[type=file]')) return !hasLabel(subject.el) && !subject.el.matches('[title],[placeholder]');
  let written = '';
  namingWithin(NO_GENERATED_TEXT, () => { written = browsersName(subject); });
  return !written;
}

/** @param {Element} el */
function hasLabel(el) {
  return !!authoredName(el) || labelsOf(el).some((label) => nameOf(label, 'button'));
}

/**
 * @param {string} id
 * @param {Rule['impact']} impact
 * @param {(subject: Subject) => unknown} applies
 * @param {string} problem
 * @returns {Rule}
 */
function needsName(id, impact, applies, problem) {
  /** @param {Subject} subject */
  const check = (subject) => {
    if (subject.role === 'none' || !applies(subject) || !lacksName(subject)) return false;
    return subject.tag !== 'input' && hasWords(browsersName(subject)) ? 'is named only by a style sheet; add text or aria-label' : problem;
  };
  return { id, impact, check };
}

/**
 * @param {string} id
 * @param {string} roles
 * @param {string} [problem]
 */
function roleNeedsName(id, roles, problem = 'has no name; add aria-label or aria-labelledby') {
  const among = wordSet(roles);
  /** @param {Subject} subject */
  const applies = (subject) => among.has(subject.declared) && !subject.el.matches(NAMED_BY_HTML)
    && !(subject.declared === 'listbox' && isComboboxPopup(subject))
    && !(subject.declared === 'combobox' && subject.el.querySelector('input:not([type=hidden])'));
  return needsName(id, 'serious', applies, problem);
}

/** @param {string} text */
function spokenWords(text) {
  return ` ${text.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '').replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `;
}

/**
 * @param {Subject} subject
 * @returns {string}
 */
function wordsOnShow(subject) {
  if (/icon|symbol|awesome/i.test(subject.style.fontFamily.split(',')[0])) return ''; // the words are drawn as a picture
  const parts = [...subject.texts.filter(() => isSeen(subject)), ...subject.children];
  const nodeOfPart = (/** @type {Text | Subject} */ part) => (part instanceof Text ? part : part.el);
  parts.sort((a, b) => (nodeOfPart(a).compareDocumentPosition(nodeOfPart(b)) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  return parts.map((part) => (part instanceof Text ? part.data : wordsOnShow(part))).join(' ');
}

/**
 * Someone who steers by voice says the words that they see.
 * @param {Subject} subject
 */
function nameHidesWords(subject) {
  const name = SAID_ALOUD.has(subject.role) && authoredName(subject.el);
  if (!name || !isVisible(subject.el)) return false;
  const joined = (/** @type {string} */ text) => spokenWords(text.replace(/\([^()]*\)/g, '')).replaceAll(' ', '');
  const shown = joined(wordsOnShow(subject));
  return shown.length > 1 && !spokenWords(name).replaceAll(' ', '').includes(shown) && !joined(name).includes(shown)
    && 'has an ARIA name that lacks the words it shows';
}

/** @param {Subject} subject */
function lacksAlt(subject) {
  const { el, tag, role, declared, focusable } = subject;
  if (tag !== 'img' || role === 'none' || (declared && declared !== 'img' && !WIDGETS.has(declared) && !focusable)) return false;
  return el.getAttribute('alt') !== '' && lacksName(subject) && 'has no alt text; use alt="" if it only decorates';
}

const TEXT_OR_LABEL = 'has no name; add text or aria-label';

/** @type {Rule[]} */
export const NAMING_RULES = [
  { id: 'image-alt', impact: 'critical', check: lacksAlt },
  needsName('label', 'critical', ({ el }) => el.matches(TYPED_FIELDS), 'has no label'),
  needsName('select-name', 'critical', ({ tag }) => tag === 'select', 'has no label'),
  needsName('button-name', 'critical', ({ tag }) => tag === 'button', TEXT_OR_LABEL),
  needsName('input-button-name', 'critical', ({ el }) => el.matches('input[type=button]'), 'has no name; add a value'),
  needsName('area-alt', 'critical', ({ el }) => el.matches('area[href]') && isVisible(el), 'has no alt text'),
  {
    id: 'input-image-alt', impact: 'critical',
    check: ({ el }) => el.matches('input[type=image]') && !hasLabel(el) && !squeeze(el.getAttribute('alt') || el.getAttribute('title'))
      && 'has no alt text',
  },
  needsName('link-name', 'serious', ({ el }) => el.matches('a[href]'), TEXT_OR_LABEL),
  needsName('summary-name', 'serious', ({ el }) => el.matches('details>summary:first-of-type'), TEXT_OR_LABEL),
  needsName('frame-title', 'serious', ({ el }) => el.matches(':is(iframe,frame):not([tabindex^="-"])'), 'has no title'),
  needsName('object-alt', 'serious', ({ el }) => el.matches('object[data]'), 'has no name; add aria-label'),
  needsName('role-img-alt', 'serious', ({ el, declared }) => declared === 'img' && el instanceof HTMLElement
    && !el.matches('img,input,object'), 'has no name; add aria-label'),
  needsName('svg-img-alt', 'serious', ({ el, declared }) => el instanceof SVGElement && /^(img|graphics-(symbol|document))$/.test(declared)
    && !squeeze(el.querySelector(':scope > title')?.textContent), 'has no name; add a <title> or aria-label'),
  roleNeedsName('aria-command-name', 'button link menuitem', TEXT_OR_LABEL),
  roleNeedsName('aria-toggle-field-name', 'checkbox menuitemcheckbox menuitemradio option radio switch', TEXT_OR_LABEL),
  roleNeedsName('aria-tab-name', 'tab', TEXT_OR_LABEL),
  roleNeedsName('aria-treeitem-name', 'treeitem', TEXT_OR_LABEL),
  roleNeedsName('aria-tooltip-name', 'tooltip', TEXT_OR_LABEL),
  roleNeedsName('aria-input-field-name', 'combobox listbox searchbox slider spinbutton textbox'),
  roleNeedsName('aria-dialog-name', 'dialog alertdialog'),
  roleNeedsName('aria-meter-name', 'meter'),
  roleNeedsName('aria-progressbar-name', 'progressbar'),
  {
    id: 'label-title-only', impact: 'serious',
    check: ({ el }) => el.matches(`:is(select,${TYPED_FIELDS}):is([title]:not([title=""]),[aria-describedby])`) && !hasLabel(el)
      && 'has a tooltip or description, but no label',
  },
  { id: 'label-content-name-mismatch', impact: 'serious', check: nameHidesWords },
  needsName('empty-heading', 'minor', ({ role }) => role === 'heading', 'is an empty heading'),
];
