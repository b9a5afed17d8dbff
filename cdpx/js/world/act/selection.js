// Selecting words in a field, an editor or the text of a page.
import { nextFrame } from './activity.js';
import { isInline, isTextField } from '../element/basics.js';
import { GUTTER_CLASS } from '../read/code.js';
import { closest, elementById, elementOf, encloses, focusedElement, rectsOf, squeeze } from '../element/dom.js';
import { drawnLines, editorTextBox, hiddenFieldFor, isEditorAid } from '../element/editors.js';
import { kindOf } from '../form/fields.js';
import { describe } from '../locate/find.js';
import { modalOver } from '../element/modal.js';
import { partsIn, UNSEEN } from '../read/parts.js';
import { currentReading } from '../read/read.js';
import { isEditingHost } from '../element/roles.js';
import { secretKindOf } from '../element/secretkind.js';
import { isSecret } from '../element/states.js';
import { spansOf, wordsIn } from '../locate/words.js';

/** Far more than a reply shows, so that no secret is cut in two before Go masks it. */
const LONGEST_CONTEXT = 2000;
const SCROLL_BAR_PX = 16;
const STILL_FRAMES = 2;
const MOST_SCROLL_FRAMES = 60;

/**
 * @param {Element} el
 * @returns {el is HTMLInputElement | HTMLTextAreaElement}
 */
function hasTextValue(el) {
  return isTextField(el) && kindOf(el) === 'text';
}

/** @param {Node} text */
function isSelectable(text) {
  const isGutter = (/** @type {Element} */ el) => GUTTER_CLASS.test(el.getAttribute('class') ?? '') && isEditorAid(el);
  return !modalOver(text) && !closest(text, isGutter);
}

/**
 * Returns the field or editor that a range lies in, or else the block around it.
 * @param {Range} range
 */
function holderOf({ commonAncestorContainer: node }) {
  const block = closest(node, (up) => !isInline(getComputedStyle(up).display)) ?? document.documentElement;
  return closest(node, isEditingHost) ?? hiddenFieldFor(block) ?? block;
}

/**
 * Mirrors form.occurrence.
 * @param {Element} holder
 * @param {number} nth which of holder's own matches it is
 * @param {{text: string, start: number, end: number, exact: boolean}} match
 */
function occurrenceOf(holder, nth, { text, start, end, exact }) {
  const editable = hasTextValue(holder) || kindOf(holder) === 'editor';
  const before = text.slice(Math.max(0, start - LONGEST_CONTEXT), start).split('\n').at(-1) ?? '';
  const [after] = text.slice(end, end + LONGEST_CONTEXT).split('\n');
  return {
    ...describe(holder), nth, exact, editable, focused: editable && encloses(holder, focusedElement()),
    line: squeeze(`${before}«${text.slice(start, end)}»${after}`).toWellFormed(),
  };
}

/**
 * Lists the places where wanted stands as whole words: in the text that shows, and then in fields.
 * @param {number} id the element to look in, or 0 for the document
 * @param {string} wanted
 */
export function occurrencesOf(id, wanted) {
  const scope = id ? elementById(id) : document.documentElement;
  if (!scope) return [];
  /** @type {Map<Element, Range[]>} */
  const byHolder = new Map();
  const drawn = wordsIn(scope, wanted).filter(({ range }) => isSelectable(range.startContainer)).flatMap((match) => {
    const holder = editorTextBox(scope) ? scope : holderOf(match.range);
    if (!byHolder.has(holder)) byHolder.set(holder, wordsIn(holder, wanted).map(({ range }) => range));
    const { startContainer, startOffset } = match.range;
    const nth = byHolder.get(holder)?.findIndex((own) => own.startContainer === startContainer && own.startOffset === startOffset) ?? -1;
    return nth < 0 || isSecret(holder) ? [] : [occurrenceOf(holder, nth, match)];
  });
  const top = currentReading().partOf(scope);
  const fields = [...top ? partsIn(top) : []].filter(({ flags }) => !(flags & UNSEEN)).map(({ el }) => el).filter(hasTextValue);
  const typed = fields.filter((el) => !isSecret(el) && !secretKindOf(el) && !modalOver(el))
    .flatMap((el) => spansOf(el.value, wanted).map((span, nth) => occurrenceOf(el, nth, { ...span, text: el.value })));
  return [...drawn, ...typed];
}

/**
 * Selects words in the element that holds them, or puts the caret at their edge. Returns false if they have gone.
 * @param {number} id
 * @param {Words} words
 */
export function selectWords(id, { text, nth, edge }) {
  const holder = elementById(id);
  if (!holder) return false;
  if (hasTextValue(holder)) {
    const span = spansOf(holder.value, text)[nth];
    if (span) selectInField(holder, edge === 'after' ? span.end : span.start, edge === 'before' ? span.start : span.end);
    return !!span;
  }
  const range = wordsIn(holder, text)[nth]?.range;
  if (!range) return false;
  // Keys must not go on into a field that the selection has left.
  const focused = focusedElement();
  if (focused instanceof HTMLElement && !encloses(focused, holder)) focused.blur();
  window.focus();
  if (edge) range.collapse(edge === 'before');
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  return true;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {number} start
 * @param {number} end
 */
function selectInField(field, start, end) {
  if (field.selectionStart !== null) return field.setSelectionRange(start, end);
  // An email or number field has no such call.
  field.select();
  getSelection()?.modify('move', 'backward', 'documentboundary');
  for (let i = 0; i < end; i++) getSelection()?.modify(i < start ? 'move' : 'extend', 'forward', 'character');
}

export function selectedText() {
  return String(getSelection()).toWellFormed();
}

/**
 * Returns how far an editor must scroll for one edge of some words to be within its own box.
 * @param {number} id its hidden field
 * @param {Words} words
 * @returns {Point}
 */
export function distanceToWords(id, { text, nth, edge }) {
  const field = elementById(id);
  const range = field && wordsIn(field, text)[nth]?.range;
  const view = range && closest(range.startContainer, (up) => up.contains(field))?.getBoundingClientRect();
  const rect = range && rectsOf(range).at(edge === 'before' ? 0 : -1);
  if (!view || !rect) return { x: 0, y: 0 };
  const [x, y] = [edge === 'before' ? rect.left : rect.right, rect.top + rect.height / 2];
  /** @type {(at: number, from: number, to: number) => number} */
  const beyond = (at, from, to) => (at < from ? at - from - rect.height : at > to ? at - to + rect.height : 0);
  return { x: beyond(x, view.left, view.right - SCROLL_BAR_PX), y: beyond(y, view.top, view.bottom - SCROLL_BAR_PX) };
}

/**
 * Waits for an editor to end its scrolling, which some animate by redrawing their lines.
 * Returns a text that differs if its caret or its lines have moved.
 * @param {number} id
 */
export async function restingView(id) {
  let [view, stillFrames] = ['', 0];
  for (let frames = 0; frames < MOST_SCROLL_FRAMES && stillFrames < STILL_FRAMES; frames++) {
    await nextFrame();
    const now = viewOfEditor(elementById(id));
    stillFrames = now === view ? stillFrames + 1 : 0;
    view = now;
  }
  return view;
}

/** @param {Element | null} el */
function viewOfEditor(el) {
  if (!el) return '';
  const [textBox, caret] = [editorTextBox(el) ?? el, getSelection()?.focusNode];
  const boxes = [el, textBox, textBox.firstElementChild, caret && elementOf(caret)];
  return [...boxes.map((box) => box?.getBoundingClientRect().top), drawnLines(textBox)].join().toWellFormed();
}
