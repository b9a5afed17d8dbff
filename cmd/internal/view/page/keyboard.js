/** @import { Input, Pointer } from './types.d.ts' */
import { part } from './dom.js';

/** A field that shows only a word being composed. It has the focus, since only a field gets pastes and an input method's text. */
export const keyboard = part('keyboard', HTMLTextAreaElement);

/** Even with every character escaped, this much fits in one message. */
const LONGEST_PASTE = 100_000;

/**
 * The keys that a phone's keyboard may report only by the edit that they make.
 * @type {Record<string, KeyboardEventInit | undefined>}
 */
const KEYS_BY_EDIT = {
  deleteContentBackward: { key: 'Backspace', code: 'Backspace', keyCode: 8 },
  insertLineBreak: { key: 'Enter', code: 'Enter', keyCode: 13 },
};

/** Reports whether the person is taking part, and not only watching. */
export function hasKeyboard() {
  return document.activeElement === keyboard && document.hasFocus();
}

/** Sends a word that is still being composed, before a click can take the tab's focus elsewhere. */
export function endComposition() {
  if (!keyboard.value) return;
  keyboard.blur(); // nothing else makes an input method let go
  keyboard.focus({ preventScroll: true });
}

/**
 * Has keys go to the tab. The field moves to the click, so that an input method's
 * suggestions show there, and a phone keeps that place clear of its keyboard.
 * @param {Pointer} click
 */
export function takeKeyboard({ clientX, clientY }) {
  endComposition();
  const stage = part('stage', HTMLElement).getBoundingClientRect();
  keyboard.style.setProperty('--x', `${clientX - stage.left}px`);
  keyboard.style.setProperty('--y', `${clientY - stage.top}px`);
  keyboard.focus({ preventScroll: true });
}

/** @param {MouseEvent | KeyboardEvent} event */
export function modifiers(event) {
  return (event.altKey ? 1 : 0) | (event.ctrlKey ? 2 : 0) | (event.metaKey ? 4 : 0) | (event.shiftKey ? 8 : 0);
}

/** @param {KeyboardEvent} event */
function isPaste(event) {
  const withV = (event.ctrlKey || event.metaKey) && !event.altKey && event.keyCode === 86;
  return withV || (event.shiftKey && event.key === 'Insert');
}

/**
 * @param {KeyboardEvent} event
 * @returns {Input}
 */
function keystroke(event) {
  const { key, code, keyCode, location } = event;
  const character = [...key].length === 1;
  // AltGr, and Option on a Mac, choose a character rather than make a shortcut.
  const chosen = character && (event.getModifierState('AltGraph') || (event.altKey && navigator.platform.startsWith('Mac')));
  const held = chosen ? modifiers(event) & ~3 : modifiers(event);
  const typed = character ? key : key === 'Enter' ? '\r' : '';
  return { key: { down: event.type === 'keydown', key, code, keyCode, location, modifiers: held, text: held & 7 ? '' : typed } };
}

/**
 * Passes on keys, pastes and composed text.
 * @param {(input: Input) => void} send
 * @param {(problem: string) => void} complain
 */
export function passKeyboard(send, complain) {
  passKeys(send);
  passText((text) => {
    if (text.length > LONGEST_PASTE) complain(`Nothing was pasted: the limit is ${LONGEST_PASTE.toLocaleString('en')} characters.`);
    else if (text) send({ text });
  });
}

/**
 * Escape twice in a row gives the keyboard back.
 * @param {(input: Input) => void} send
 */
function passKeys(send) {
  let previous = '';
  /** The codes of the keys that went down in the tab. One that was pressed elsewhere in the view may come up here. */
  const down = new Set();
  keyboard.addEventListener('keydown', (event) => {
    if (event.isComposing || event.keyCode === 229 || event.key === 'Dead' || isPaste(event)) return;
    event.preventDefault();
    const leaving = event.key === 'Escape' && previous === 'Escape';
    previous = leaving ? '' : event.key;
    if (leaving) {
      keyboard.blur();
      return;
    }
    down.add(event.code);
    send(keystroke(event));
  });
  keyboard.addEventListener('keyup', (event) => {
    if (down.delete(event.code)) send(keystroke(event));
  });
  keyboard.addEventListener('beforeinput', (event) => {
    const key = KEYS_BY_EDIT[event.inputType];
    if (!key || keyboard.value) return;
    event.preventDefault();
    for (const type of ['keydown', 'keyup']) send(keystroke(new KeyboardEvent(type, key)));
  });
}

/** @param {(text: string) => void} enter */
function passText(enter) {
  const flush = () => {
    const text = keyboard.value;
    keyboard.value = '';
    keyboard.className = '';
    enter(text);
  };
  keyboard.addEventListener('compositionend', flush);
  keyboard.addEventListener('blur', flush);
  keyboard.addEventListener('input', (event) => {
    if (event instanceof InputEvent && event.isComposing) keyboard.className = 'composing';
    else flush();
  });
  keyboard.addEventListener('paste', (event) => {
    event.preventDefault();
    enter(event.clipboardData?.getData('text/plain') ?? '');
  });
}
