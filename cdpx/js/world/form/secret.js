// Entering a secret, so that it reaches one field and shows nowhere.
import { nextFrame } from '../act/activity.js';
import { isTextField } from '../element/basics.js';
import { elementById, focusedElement } from '../element/dom.js';
import { codeBoxesOf, showsDots } from '../element/secretkind.js';
import { markSecret } from '../element/states.js';

const DOTS = '-webkit-text-security';

export function documentOrigin() {
  return window.origin;
}

/**
 * Replaces a field's text as an edit by the user would. A row of boxes for a code gets a character each.
 * Returns false if the focus was not where it had to be.
 * @param {number} id
 * @param {string} boundOrigin
 * @param {string} value
 */
export function insertSecret(id, boundOrigin, value) {
  const el = elementById(id);
  if (window.origin !== boundOrigin || !isTextField(el)) return false;
  const boxes = codeBoxesOf(el);
  if (boxes[0] !== el || boxes.length !== value.length) return replaceText(el, value);
  return boxes.every((box, at) => {
    box.focus();
    return replaceText(box, value[at]);
  });
}

/**
 * No script of the page runs between the check of the focus and the edit.
 * @param {HTMLInputElement | HTMLTextAreaElement} el
 * @param {string} text
 */
function replaceText(el, text) {
  el.select();
  if (focusedElement() !== el) return false;
  markSecret(el);
  // Dots keep it out of screenshots and the clipboard, even after a "show password" button.
  el.style.setProperty(DOTS, 'disc', 'important');
  // An element named execCommand would shadow the document's own.
  return Document.prototype.execCommand.call(document, 'insertText', false, text);
}

/** The fields that show dots only for a picture. @type {HTMLElement[]} */
let concealed = [];

/** Draws what was typed into secret fields as dots, and returns once that is on the screen. */
export async function concealSecrets() {
  concealed = [...(globalThis.typedSecrets ?? [])].filter((el) => el instanceof HTMLElement)
    .filter((el) => el.isConnected && !showsDots(el));
  for (const el of concealed) el.style.setProperty(DOTS, 'disc', 'important');
  if (concealed.length) await nextFrame();
}

export function revealSecrets() {
  for (const el of concealed.splice(0)) el.style.removeProperty(DOTS);
}
