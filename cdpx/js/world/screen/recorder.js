// Tells Go what a person does. Only trusted events count, and each report carries
// the page as it was before any of its handlers ran, since they may navigate at once.
import { isTextField, isTick } from '../element/basics.js';
import { closest, encloses, focusedElement, hitTest, idOf, shadowOf, squeeze } from '../element/dom.js';
import { documentState } from './recorded.js';
import { isEditingHost, wordSet } from '../element/roles.js';
import { editorText, isSecret } from '../element/states.js';

/** A press that travels further is a drag. */
const CLICK_SLACK_PX = 8;
const UNTYPED_INPUTS = wordSet('button submit reset image checkbox radio file');
const SEGMENTED_INPUTS = wordSet('date time datetime-local month week');
const SILENT_KEYS = wordSet('Shift Control Alt AltGraph Meta CapsLock NumLock Dead Process Unidentified F5 F11 F12');
const EDITING_KEYS = wordSet('Backspace Delete Insert Home End ArrowLeft ArrowRight');
const EDITING_CHORD = /^[acvxyz]$/i;
const BROWSER_CHORD = /^([lnqrtw0=+-]|Tab)$/i;

/** @type {Document | null} */
let recorded = null;
/** The element that the person last pressed or struck a key on. @type {{el: Element, kind: string} | null} */
let gesture = null;
/** @type {{el: Element, x: number, y: number} | null} */
let heldDown = null;
/** The field that is being typed in, and what Go last heard it to hold. @type {{el: Element, value: string} | null} */
let typing = null;
/** The field that the browser said the person is about to edit. @type {Element | null} */
let aboutToEdit = null;

export function isRecording() {
  return recorded === document;
}

/** Starts to report. It runs before the page's scripts, so its listeners come first. */
export function startRecording() {
  // A replay never meets the browser's own pages, such as a new tab's or an error's.
  if (isRecording() || /^(chrome|edge|brave)/.test(location.protocol)) return;
  recorded = document;
  hear('pointerdown', onPress);
  hear('pointerup', onRelease);
  hear('dragstart', endAsDrag);
  hear('dblclick', () => gesture?.kind === 'click' && !isEntry(gesture.el) && tellRecorder({ kind: 'double', id: idOf(gesture.el) }));
  hear('keydown', onKey);
  hear('beforeinput', (event) => { aboutToEdit = editedBy(event); });
  hear('input', onEdit);
  hear('keyup', () => {
    // An editor may cancel the browser's edit and make its own.
    if (aboutToEdit && isEditingHost(aboutToEdit)) tellTyping(aboutToEdit, false);
    aboutToEdit = null;
  });
  hear('focusout', () => { typing = aboutToEdit = null; });
  // A script's click on a checkbox ends in a trusted input event.
  addEventListener('click', (event) => { if (!event.isTrusted && gesture && isTick(gesture.el)) gesture = null; }, true);
  Reflect.get(globalThis, 'navigation')?.addEventListener('navigate', (/** @type {Event & {userInitiated: boolean}} */ event) => {
    if (event.isTrusted && !event.userInitiated && window === top) tellRecorder({ kind: 'scripted', id: 0 });
  });
}

/**
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => unknown} handle
 */
function hear(type, handle) {
  // A popup's window can outlive its first, empty document.
  addEventListener(type, (event) => event.isTrusted && isRecording() && handle(event), true);
}

/** @param {{kind: string, id: number} & Record<string, unknown>} report mirrors recorder.report */
function tellRecorder(report) {
  Reflect.get(globalThis, 'skiffRecord')(JSON.stringify({ ...report, top: window === top }));
}

/**
 * @param {Element} el
 * @param {{kind: string} & Record<string, unknown>} report
 */
function tellAbout(el, report) {
  tellRecorder({ ...report, id: idOf(el), state: documentState(el).state });
}

/**
 * Reports whether el is a field whose value stands for the keys and clicks that made it.
 * @param {Element} el
 */
function isEntry(el) {
  if (el instanceof HTMLInputElement) return !UNTYPED_INPUTS.has(el.type) && !el.readOnly;
  return el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement || isEditingHost(el);
}

/** @param {MouseEvent | KeyboardEvent} event */
function heldModifiers(event) {
  return ['Control', 'Alt', 'Meta', 'Shift'].filter((name) => event.getModifierState(name));
}

/**
 * @param {PointerEvent} event
 * @param {Element} el
 */
function isOnScrollBar({ target, offsetX, offsetY }, el) {
  if (target !== el || el.clientWidth === 0) return false;
  return (el.scrollHeight > el.clientHeight && offsetX >= el.clientWidth)
    || (el.scrollWidth > el.clientWidth && offsetY >= el.clientHeight);
}

/** @param {PointerEvent} event */
function onPress(event) {
  typing = aboutToEdit = heldDown = gesture = null;
  const hit = hitTest(event);
  if (!hit || event.button > 2 || isOnScrollBar(event, hit) || closest(hit, (el) => el instanceof HTMLSelectElement)) return;
  const label = closest(hit, (el) => el.matches('label, a[href], button, input, textarea'));
  const { el, state } = documentState((label instanceof HTMLLabelElement && label.control) || closest(hit, isEditingHost) || hit, true);
  gesture = { el, kind: 'click' };
  heldDown = { el, x: event.clientX, y: event.clientY };
  // Not on release: a menu may act on the press, and be gone by then.
  tellRecorder({ kind: 'click', id: idOf(el), state, button: ['', 'middle', 'right'][event.button], modifiers: heldModifiers(event) });
}

/** @param {PointerEvent} event */
function onRelease(event) {
  if (heldDown && Math.hypot(event.clientX - heldDown.x, event.clientY - heldDown.y) > CLICK_SLACK_PX) {
    const stillOnIt = heldDown.el.matches('a, button, input') && encloses(heldDown.el, hitTest(event));
    if (!stillOnIt) endAsDrag();
  }
  heldDown = null;
}

function endAsDrag() {
  if (heldDown && !isEntry(heldDown.el)) tellRecorder({ kind: 'drag', id: idOf(heldDown.el), supersedes: true });
  heldDown = null;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const el = focusedElement();
  const command = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (!event.key || event.isComposing || SILENT_KEYS.has(event.key) || (command && BROWSER_CHORD.test(event.key))) return;
  if (el && (isEntry(el) || isSecret(el)) && onlyEdits(el, event.key, command)) return;
  const isCharacter = /^\S$/u.test(event.key) && !command && !event.altKey;
  const key = [...(isCharacter ? [] : heldModifiers(event)), event.key === ' ' ? 'Space' : event.key].join('+');
  typing = aboutToEdit = null;
  gesture = el && { el, kind: 'press' };
  if (el && el !== document.body) tellAbout(el, { kind: 'press', key });
  else tellRecorder({ kind: 'press', key, id: 0 });
}

/**
 * Reports whether a key does nothing in a field that its value will not show.
 * @param {Element} el
 * @param {string} key
 * @param {boolean} command
 */
function onlyEdits(el, key, command) {
  if (el instanceof HTMLSelectElement) return key !== 'Tab';
  if (isSecret(el)) return !['Enter', 'Tab', 'Escape'].includes(key);
  if (el instanceof HTMLInputElement && SEGMENTED_INPUTS.has(el.type)) return key !== 'Enter' && key !== 'Escape';
  return EDITING_KEYS.has(key) || ([...key].length === 1 && (!command || EDITING_CHORD.test(key)));
}

/**
 * Returns the field of an event, of which a closed shadow root shows only its host.
 * @param {Event} event
 */
function editedBy(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  const ticked = gesture && isTick(gesture.el) && encloses(first, gesture.el) ? gesture.el : null;
  const el = shadowOf(first) && !isEntry(first) ? ticked ?? focusedElement() : first;
  return el && (closest(el, isEditingHost) ?? el);
}

/** @param {Event} event */
function onEdit(event) {
  const el = editedBy(event);
  if (!el) return;
  const [id, cause] = [idOf(el), gesture?.el === el ? gesture.kind : ''];
  const how = event instanceof InputEvent ? event.inputType : '';
  if (el instanceof HTMLSelectElement) {
    tellAbout(el, { kind: 'select', values: [...el.selectedOptions].map((option) => squeeze(option.label) || option.value) });
  } else if (el instanceof HTMLInputElement && isTick(el)) {
    if (cause) tellAbout(el, { kind: el.checked ? 'check' : 'uncheck', supersedes: true });
  } else if (el instanceof HTMLInputElement && el.type === 'file') {
    tellRecorder({ kind: 'upload', id, supersedes: true });
  } else if (!how || aboutToEdit === el) { // a script's execCommand is trusted too, but is not announced
    tellTyping(el, cause === 'click' || (cause === 'press' && /^insert(LineBreak|Paragraph)$/.test(how)));
  }
  if (cause) gesture = null;
  aboutToEdit = null;
}

/**
 * @param {Element} el
 * @param {boolean} supersedes whether the click or key before was only a part of this edit
 */
function tellTyping(el, supersedes) {
  if (!isEntry(el) || !(el instanceof HTMLElement)) return;
  const value = isTextField(el) ? el.value : editorText(el);
  if (typing?.el === el && typing.value === value) return;
  const state = typing?.el === el ? undefined : documentState(el).state;
  typing = { el, value };
  const secret = isSecret(el) && value !== '';
  tellRecorder({ kind: 'fill', id: idOf(el), state, supersedes, secret, value: secret ? '' : value.toWellFormed() });
}
