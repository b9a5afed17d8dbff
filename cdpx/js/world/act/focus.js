// Giving a field the focus, and taking it away.
import { aim } from './aim.js';
import { isFloating, isTextField } from '../element/basics.js';
import { askHooks, closest, elementById, encloses, focusedElement, handleOf, hitTest, idOf } from '../element/dom.js';
import { editorTextBox } from '../element/editors.js';
import { hasMutated, observeAll } from '../read/read.js';

/** How far below a field its suggestions may begin. */
const SUGGESTION_GAPS_PX = [6, 16, 28];

/** What last got the focus from skiff or from a click on it, and not from the page. @type {EventTarget | null} */
let givenFocus = null;
addEventListener('pointerdown', (event) => { [givenFocus] = event.composedPath(); }, { capture: true, passive: true });
/** What had the focus in the field that was last left, such as one segment of a date. @type {Element | null} */
let leftPart = null;

/**
 * Gives el the focus, and returns whether it took it.
 * @param {number} id
 * @param {'all' | 'end' | ''} caret what to select; '' leaves the selection alone
 */
export function focusOn(id, caret) {
  const el = elementById(id);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return false;
  const had = encloses(el, focusedElement()) && document.hasFocus();
  if (!had) (givenFocus = handleOf(el) ?? el).focus({ preventScroll: true });
  const focused = focusedElement();
  if (!encloses(el, focused)) return false;
  if (!caret || editorTextBox(el) || (had && caret === 'end')) return true;
  if (isTextField(focused)) {
    focused.select();
    // Unlike setSelectionRange, this works in email and number fields.
    if (caret === 'end' && focused.value) getSelection()?.modify('move', 'forward', 'documentboundary');
  } else if (caret === 'end' && focused instanceof HTMLElement && focused.isContentEditable) {
    getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  return true;
}

/**
 * Runs change, and reports whether the page redrew anything or set a timer in answer.
 * @param {() => void} change
 */
async function isAnswered(change) {
  let redrew = false;
  const observer = new MutationObserver(() => { redrew = true; });
  observeAll(observer);
  change();
  await Promise.resolve(); // frameworks draw in a microtask
  redrew ||= observer.takeRecords().length > 0;
  observer.disconnect();
  return redrew || askHooks('busy');
}

/**
 * Is focusOn, and says what came of it. Mirrors action.Focusing.
 * @param {number} id
 * @param {'all' | 'end' | ''} caret
 */
export async function offerFocus(id, caret) {
  const before = focusedElement();
  const answered = await isAnswered(() => focusOn(id, caret));
  const [el, now] = [elementById(id), focusedElement()];
  return { taken: !!el && encloses(el, now), moved: now !== before, answered };
}

/**
 * Is offerFocus for an element that can be aimed at, and null for any other.
 * @param {number} id
 * @param {Parameters<typeof aim>[1]} needs
 * @param {'all' | 'end' | ''} caret
 */
export function aimAndOfferFocus(id, needs, caret) {
  return aim(id, needs).problem ? null : offerFocus(id, caret);
}

/**
 * Takes the focus from a field, unless that would undo what it was filled for. Mirrors action.Focusing.
 * @param {number} id
 * @param {boolean} keepSuggestions
 */
export async function leaveField(id, keepSuggestions) {
  const [el, focused] = [elementById(id), focusedElement()];
  if (!el || !(focused instanceof HTMLElement) || !encloses(el, focused)) return {};
  // An editable body is the active element with or without the focus, so it could not be given it back.
  if (el === document.body || editsInPlace(el) || (keepSuggestions && showsSuggestions(el))) return {};
  leftPart = focused;
  return { moved: true, answered: await isAnswered(() => focused.blur()) };
}

/**
 * Gives the focus back to a field that was left, unless the page has given it to another. Mirrors action.Focusing.
 * @param {number} id
 */
export function returnToField(id) {
  const focused = focusedElement();
  const part = leftPart && elementById(id)?.contains(leftPart) ? idOf(leftPart) : id;
  return !focused || focused === document.body ? offerFocus(part, 'end') : {};
}

/**
 * A field that the page opened and focused, as to rename a file, closes when it is left, and may drop its text.
 * @param {Element} el
 */
function editsInPlace(el) {
  const wasChosen = givenFocus instanceof Node && encloses(el, givenFocus);
  return !wasChosen && !el.matches('[autofocus]') && !el.closest('form,dialog,[role=dialog]');
}

/** @param {Element} field */
function showsSuggestions(field) {
  if (field.matches('[role=combobox],[aria-haspopup],[aria-autocomplete]:not([aria-autocomplete=none])')) return true;
  const { left, width, bottom } = field.getBoundingClientRect();
  /** @param {Element} el */
  const isList = (el) => !encloses(el, field) && !!el.textContent?.trim()
    && (isFloating(el) || (hasMutated() && (el.matches('li,[role=option]') || getComputedStyle(el).cursor === 'pointer')));
  return SUGGESTION_GAPS_PX.some((gap) => closest(hitTest({ x: left + width / 4, y: bottom + gap }), isList));
}
