// Tells Go what is typed into a secret field, whoever types it. This runs in the isolated
// world before any script of the page, so Go knows a value before the page can repeat it.
import { codeBoxesOf, secretKindOf } from '../world/element/secretkind.js';

/** Go masks no longer value. */
const LONGEST_SECRET = 16 << 10;

/** @type {Set<Element>} */
const secretFields = new Set();
globalThis.typedSecrets = secretFields;

/**
 * The secret field that has the keyboard, and the value that Go last heard of. A draft is
 * a value that nothing has submitted, and `erased` one that was left by deleting.
 * @type {{el: HTMLInputElement | HTMLTextAreaElement, kind: string, value: string, draft: boolean, erased: boolean} | null}
 */
let editing = null;
/** The ordinary field that has the keyboard. To find its labels takes a search of the document. @type {Element | null} */
let ordinary = null;

/**
 * A page's own edits announce themselves with neither of these events, so it cannot have just any text masked.
 * @param {Event} event a keydown or a beforeinput
 */
function beforeEdit(event) {
  if (!event.isTrusted) return;
  const [target] = event.composedPath(); // only the host, if the field is in a closed shadow root
  const el = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target : globalThis.skiff?.focusedElement();
  if (el !== editing?.el) {
    editing = null;
    if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return;
    if (el === ordinary && el.value !== '' && el.type !== 'password') return; // a page empties a field to ask for something else in it
    const kind = secretKindOf(el) || (secretFields.has(el) || globalThis.skiff?.isSecret(el) ? 'password' : '');
    if (kind) editing = { el, kind, value: secretIn(el), draft: false, erased: false };
    else ordinary = el;
  }
  if (event instanceof KeyboardEvent && event.key === 'Enter') endDraft();
}

/** @param {HTMLInputElement | HTMLTextAreaElement} el */
function secretIn(el) {
  const boxes = codeBoxesOf(el);
  return boxes.length ? boxes.map((box) => box.value).join('') : el.value;
}

function afterEdit() {
  if (!editing) return;
  const { el, kind, value: before, draft, erased } = editing;
  const value = secretIn(el);
  if (value === before) return;
  const boxes = codeBoxesOf(el);
  for (const field of [el, ...boxes]) secretFields.add(field);
  const grew = value.startsWith(before);
  editing = { el, kind, value, draft: true, erased: !grew && before.startsWith(value) };
  if (value.length > LONGEST_SECRET) return;
  // The value that deleting starts from stays known: a page may have sent it unasked.
  const replaces = (draft || boxes.length > 0) && (grew || erased) ? before : '';
  skiffTyped(JSON.stringify({ kind, value: value.toWellFormed(), replaces: replaces.toWellFormed(), public: isPublic(value) }));
}

function endDraft() {
  afterEdit();
  ordinary = null;
  if (editing) editing.draft = false;
}

/**
 * Reports whether a word shows on the page already, or in one of its ordinary fields.
 * @param {string} value
 */
function isPublic(value) {
  if (!/^[\p{L}\p{N}]{4,15}$/u.test(value)) return false;
  const fields = [...document.querySelectorAll('input')]
    .filter((input) => input.type !== 'hidden' && !secretKindOf(input) && !secretFields.has(input));
  const shown = [location.href, document.title, document.body?.innerText, ...fields.flatMap((input) => [input.value, input.placeholder])];
  return new RegExp(`(?<![\\p{L}\\p{N}])${value}(?![\\p{L}\\p{N}])`, 'iu').test(shown.join('\n'));
}

globalThis.watchTyping = () => {
  for (const type of ['keydown', 'beforeinput']) addEventListener(type, beforeEdit, true);
  // A field with a mask cancels the edit and makes its own, which shows by the key's release.
  for (const type of ['input', 'keyup']) addEventListener(type, afterEdit, true);
  addEventListener('focusout', endDraft, true);
};
globalThis.watchTyping();
