// Finding fields by label, and what filling a whole form needs to know between two of them.
import { areSame } from '../element/basics.js';
import { askHooks, closest, elementById, focusedElement, idOf, parentOf, referenced, squeeze } from '../element/dom.js';
import { inspectField, kindOf, valueOf } from './fields.js';
import { describe } from '../locate/find.js';
import { authoredName, forgetLabels, labelsOf, nameOf } from '../element/names.js';
import { captionOf, formFieldsIn, isOnShow, MAYBE_FIELD, peersOf, Questions, sectionNameOf, tickKind } from './questions.js';
import { hasMutated, knownRoots } from '../read/read.js';
import { yieldsTo } from './standin.js';
import { isDisabled } from '../element/states.js';
import { looksTicked } from '../element/ticked.js';
import { isVisible } from '../element/visibility.js';
import { MOST_MATCHES } from '../locate/words.js';

/** How well a label fits, the best first. Mirrors the ranks in form/label.go. */
const LabelFit = { exact: 0, exactHint: 1, words: 2, wordsOfHint: 3, attribute: 4, fragment: 5, none: 6 };
/** How far above a custom list its choice may be shown. */
const CHOICE_LEVELS = 3;
const NAMING_ATTRIBUTES = ['aria-label', 'placeholder', 'title'];

/**
 * Drops what decorates a label, so that "Name *" and "name:" are the same.
 * @param {string | null | undefined} label
 */
function bareLabel(label) {
  const folded = squeeze(label).normalize('NFKC').toLowerCase().replace(/[‘’]/g, '\'');
  return squeeze(folded.replace(/\*|\((required|optional)\)/g, ' ')).replace(/ ?[:?]$/, '');
}

/**
 * @param {string} bare a label
 * @param {string} wanted already bare
 * @param {boolean} isHint whether the label is only near the field, or in it
 */
function fitOfLabel(bare, wanted, isHint) {
  if (bare === wanted) return isHint ? LabelFit.exactHint : LabelFit.exact;
  for (let at = bare.indexOf(wanted); at >= 0; at = bare.indexOf(wanted, at + 1)) {
    // "age" is no word of "message". Scripts without case have no spaces to go by.
    if (!/\p{Ll}/u.test(bare[at - 1] ?? '')) return isHint ? LabelFit.wordsOfHint : LabelFit.words;
  }
  return bare.includes(wanted) ? LabelFit.fragment : LabelFit.none;
}

/**
 * @typedef {object} Labels What a field goes by, all bare.
 * @property {string} tick
 * @property {string} caption
 * @property {string[]} hints its placeholder, the text before it, a label that its name overrides, and its section
 * @property {string[]} attributes
 * @property {string[]} questions
 * @property {Node[]} sources the nodes whose text gave those
 * @property {string} source that text
 */

/** Working out every field's labels again for each field of a form would take its square. @type {WeakMap<Element, Labels>} */
let knownLabels = new WeakMap();
/** The fields that allFields last found, and the elements that they were picked from. */
let known = { candidates: /** @type {Element[]} */ ([]), fields: /** @type {Element[]} */ ([]) };

/**
 * @param {Element} el
 * @param {Node[]} sources
 */
function sourceText(el, sources) {
  return [...NAMING_ATTRIBUTES.map((name) => el.getAttribute(name)), ...sources.map((node) => node.isConnected && node.textContent)].join();
}

/**
 * @param {Element} el
 * @param {Questions} questions
 * @returns {Labels}
 */
function labelsFor(el, questions) {
  const last = knownLabels.get(el);
  if (last && last.source === sourceText(el, last.sources)) return last;
  const [caption, tick, placeholder] = [captionOf(el), tickKind(el), el.getAttribute('placeholder')];
  const asking = tick || !caption || caption === squeeze(placeholder) ? questions.of(el) : [];
  // A group's name is in its legend, and the rest of it may be the whole form.
  const askers = asking.map(({ node }) => (node.contains(el) ? /** @type {Element} */ (node).firstElementChild ?? node : node));
  const own = labelsOf(el);
  const sources = [el, ...own, ...referenced(el, 'aria-labelledby'), ...askers];
  const overridden = own.length && authoredName(el) ? own.find(isVisible)?.innerText : '';
  const labels = {
    tick, sources, source: sourceText(el, sources), caption: bareLabel(caption),
    hints: [placeholder, tick ? '' : asking[0]?.text, overridden, caption ? '' : sectionNameOf(el)].map(bareLabel),
    attributes: [bareLabel(el.getAttribute('name')), bareLabel(el.getAttribute('id'))],
    questions: tick ? asking.map(({ text }) => bareLabel(text)) : [],
  };
  knownLabels.set(el, labels);
  return labels;
}

/** Returns whatever may be a field, and the frames on show. It is quick, as it takes no closer look. */
function fieldCandidates() {
  return knownRoots().flatMap((root) => [
    ...root.querySelectorAll(MAYBE_FIELD), ...[...root.querySelectorAll('iframe')].filter((frame) => frame.checkVisibility()),
  ]);
}

/**
 * Returns the document's fields. It looks for them again only if some may have come or gone.
 * @param {boolean} anew
 */
function allFields(anew) {
  const candidates = fieldCandidates();
  if (anew || !areSame(candidates, known.candidates)) {
    forgetLabels();
    knownLabels = new WeakMap();
    known = { candidates, fields: formFieldsIn(document) };
  }
  return known.fields;
}

/**
 * Returns the fields that label names, and the first option of each question that it names. Mirrors form.labelled.
 * @param {string} label
 * @param {boolean} anew whether to forget what earlier calls found
 */
export function findLabelled(label, anew) {
  const wanted = bareLabel(label);
  const fields = wanted ? allFields(anew) : [];
  const questions = new Questions();
  const matches = [];
  const asked = new Set();
  for (const el of fields) {
    const { tick, caption, hints, attributes, questions: texts } = labelsFor(el, questions);
    const byAttribute = attributes.includes(wanted) ? LabelFit.attribute : LabelFit.none;
    const byWords = Math.min(fitOfLabel(caption, wanted, false), ...hints.map((hint) => fitOfLabel(hint, wanted, true)));
    const own = tick === 'radio' ? byWords : Math.min(byWords, byAttribute);
    if (own < LabelFit.none) matches.push({ el, rank: own, tick, question: '' });
    if (!tick) continue;
    const rank = Math.min(byAttribute, ...texts.map((text, i) => fitOfLabel(text, wanted, i > 0)));
    if (rank === LabelFit.none) continue;
    const group = questions.groupOf(el, fields);
    if (asked.has(group) || !isOnShow(el)) continue;
    asked.add(group);
    matches.push({ el, rank, tick, question: questions.of(el)[0]?.text ?? label });
  }
  const ranked = matches.sort((a, b) => a.rank - b.rank).slice(0, MOST_MATCHES);
  const best = ranked.filter(({ el, rank, tick }) => tick
    || !ranked.some((other) => other.rank === rank && other.el !== el && !other.tick && yieldsTo(el, other.el) && isOnShow(other.el)));
  return best.map(({ el, ...match }, i) => ({
    ...describe(el), ...match, visible: isOnShow(el), state: i ? null : inspectField(idOf(el)),
  }));
}

/**
 * Lists the radios or checkboxes that an element holds, or is one of. Mirrors form.option.
 * @param {number} id
 */
export function ticksAround(id) {
  const el = elementById(id);
  if (!el) return [];
  const tick = tickKind(el);
  const fields = tick ? peersOf(el, allFields(false)) : formFieldsIn(el);
  const questions = new Questions();
  const group = tick && questions.groupOf(el, fields);
  const ticks = fields.filter((other) => (tick ? tickKind(other) === tick && questions.groupOf(other, fields) === group : tickKind(other)));
  return ticks.filter((other) => other === el || isOnShow(other)).map((other) => ({
    id: idOf(other),
    label: captionOf(other),
    value: other.getAttribute('value') ?? other.getAttribute('data-value') ?? captionOf(other),
    selected: valueOf(other, 'toggle') === 'true',
    disabled: isDisabled(other),
  }));
}

/**
 * Returns what a list that the page draws itself shows as chosen.
 * @param {Element} el
 */
export function choiceShownBy(el) {
  const options = [...el.querySelectorAll('[role=option]')];
  const chosen = options.filter((option) => option.matches('[aria-selected=true],[aria-checked=true]') || looksTicked(option, 'option'));
  if (options.length) return chosen.map((option) => nameOf(option)).join(', ');
  if (el instanceof HTMLInputElement && el.value) return el.value;
  // A searchable list empties its input, and draws the choice beside it.
  let levels = el instanceof HTMLInputElement ? CHOICE_LEVELS : 0;
  const box = closest(el, (up) => levels-- <= 0 || squeeze(up.textContent));
  return box instanceof HTMLElement && !box.querySelector('label') ? squeeze(box.innerText) : '';
}

/** @param {number} id */
export function choiceShownById(id) {
  const el = elementById(id);
  return el ? choiceShownBy(el) : '';
}

/** @type {Element[]} */
let lastCandidates = [];

/** Reports what the page has done since it was read. Mirrors form.changes. */
export function changesSinceReading() {
  const before = lastCandidates;
  lastCandidates = fieldCandidates();
  return { changed: hasMutated(), busy: askHooks('busy'), reshaped: !areSame(before, lastCandidates) };
}

/**
 * Returns a field's name, and the text of the nearest box that has any besides its label. Mirrors form.setting.
 * @param {number} id
 */
export function settingOf(id) {
  const el = elementById(id);
  if (!el) return null;
  const own = squeeze([el, ...labelsOf(el)].map((part) => part.textContent).join(''));
  const row = el.closest('tr,li,[role=row],[role=listitem]') ?? closest(parentOf(el), (up) => squeeze(up.textContent).length > own.length);
  return { name: nameOf(el), row: row?.textContent ?? '' };
}

/** Takes the focus from a text field, whose suggestions may cover the next one. */
export function leaveTextField() {
  const el = focusedElement();
  if (el instanceof HTMLElement && (kindOf(el) === 'text' || el.role === 'spinbutton')) el.blur();
}
