// Editors that draw their own text, and take keys through a hidden field at the caret.
import { isDisplayed, isFloating } from './basics.js';
import { GUTTER_CLASS } from '../read/code.js';
import { closest, elementById, focusedElement, parentOf, rectsOf } from './dom.js';

/** A field narrower than this shows no text of its own. */
const CARET_WIDTH_PX = 24;
/** How far above the hidden field, or the drawn text, the editor's box may be. */
const EDITOR_LEVELS = 4;
/** An empty block this tall stands for lines that are not drawn. */
const GAP_PX = 100;
const POPUP_ROLE = /^(listbox|menu|tooltip|dialog)$/;
const POPUP_CLASS = /suggest|complet|hints|tooltip|popup/i;
/** A completion that is drawn in the line before it is accepted. */
const GHOST_CLASS = /ghost-?text|inline-?suggest/i;

/**
 * Returns the box that shows what is typed into el, if el is an editor's hidden field.
 * @param {Element | null} el
 */
export function editorTextBox(el) {
  const takesKeys = el && (el instanceof HTMLTextAreaElement || Reflect.get(el, 'editContext'));
  if (!takesKeys || el.getAttribute('aria-hidden') === 'true') return null;
  const { position, opacity, visibility } = getComputedStyle(el);
  const hidden = opacity === '0' || el.clientWidth < CARET_WIDTH_PX || el.parentElement?.clientHeight === 0;
  if (position !== 'absolute' || visibility !== 'visible' || !hidden) return null;
  return textBoxNear(el, 'div') ?? textBoxNear(el, 'canvas');
}

/**
 * @param {Element} field
 * @param {string} tag
 */
function textBoxNear(field, tag) {
  for (let box = parentOf(field), level = 1; box && box !== document.body && level < EDITOR_LEVELS; box = parentOf(box), level++) {
    // A terminal that reports the mouse to its program shows an arrow.
    const showsText = (/** @type {Element} */ inner) => hasTextCursor(inner) || (tag === 'canvas' && isCalledTerminal(field));
    const textBox = [...box.querySelectorAll(tag)].find((inner) => showsText(inner) && takesClicks(inner));
    if (textBox) return textBox;
  }
  return null;
}

/**
 * An editor also has boxes in which it measures letters, and empty layers.
 * @param {Element} box
 */
function takesClicks(box) {
  return box.clientWidth > CARET_WIDTH_PX && box.clientHeight > 0 && isDisplayed(box) && getComputedStyle(box).pointerEvents !== 'none';
}

/** @param {Element} field */
function isCalledTerminal(field) {
  return /terminal|xterm/i.test(`${field.ariaLabel} ${field.getAttribute('class')}`);
}

/**
 * Reports whether el is the hidden field of a terminal, or of anything else that paints its text.
 * @param {Element} el
 */
export function isTerminal(el) {
  const textBox = editorTextBox(el);
  return !!textBox && (textBox.localName === 'canvas' || isCalledTerminal(el));
}

/**
 * Reports whether an element within an editor is no part of its text: a line's number, or a suggestion.
 * @param {Element} el
 */
export function isEditorAid(el) {
  const classes = el.getAttribute('class') ?? '';
  if (POPUP_ROLE.test(el.role ?? '') || GHOST_CLASS.test(classes) || (POPUP_CLASS.test(classes) && isFloating(el))) return true;
  if (!/^[\d\s]+$/.test(el.textContent ?? '')) return false;
  const isUnselectable = (/** @type {Element | null} */ box) => !!box && getComputedStyle(box).userSelect === 'none';
  return GUTTER_CLASS.test(classes) || el.ariaHidden === 'true' || (isUnselectable(el) && !isUnselectable(parentOf(el)));
}

/**
 * Returns the hidden field of the editor whose drawn text el is, or is a part of.
 * @param {Element} el
 */
export function hiddenFieldFor(el) {
  let textBox = hasTextCursor(el) ? el : null;
  for (let up; textBox && (up = parentOf(textBox)) && hasTextCursor(up); ) textBox = up;
  for (let box = textBox, level = 0; box && level <= EDITOR_LEVELS; box = parentOf(box), level++) {
    const field = [...box.querySelectorAll('textarea,[role=textbox]')].find((inner) => editorTextBox(inner) === textBox);
    if (field) return field;
  }
  return null;
}

/**
 * Returns the boxes around el that its editor scrolls by its own count. Scrolled by a script, they would misplace every click.
 * @param {Element} el
 */
export function selfScrolledBoxes(el) {
  const field = hiddenFieldFor(el);
  const boxes = [];
  for (let box = field && parentOf(el); box; box = box.contains(field) ? null : parentOf(box)) {
    if (getComputedStyle(box).overflowY === 'hidden') boxes.push(box);
  }
  return boxes;
}

/**
 * Returns the lines that an editor's box draws, from the top. Blank ones leave no trace.
 * @param {Element} textBox
 */
export function drawnLines(textBox) {
  /** @type {Map<Element | null, {top: number, text: string}>} */
  const lines = new Map();
  const walker = document.createTreeWalker(textBox, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT, (node) => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    return isEditorAid(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  for (let node; (node = walker.nextNode()); ) {
    const [rect] = rectsOf(node);
    if (!rect || !node.parentElement?.checkVisibility({ visibilityProperty: true })) continue;
    const block = closest(node, (up) => up.localName !== 'span');
    const line = lines.get(block) ?? { top: rect.top, text: '' };
    lines.set(block, { top: line.top, text: line.text + node.nodeValue });
  }
  const fromTop = [...lines.values()].sort((a, b) => a.top - b.top);
  return fromTop.map(({ text }) => text).join('\n').replace(/\u00a0/g, ' ').replace(/[\u200b\u200c]/g, '');
}

/**
 * Reports whether an editable element leaves out the lines that are far from view.
 * @param {Element} el
 */
export function skipsLines(el) {
  return [...el.children].some((child) => !child.hasChildNodes() && child.localName === 'div' && child.clientHeight > GAP_PX);
}

/**
 * Offers text to an editor as a paste, which it neither indents nor completes, and returns whether it took it.
 * A real paste would overwrite the person's clipboard.
 * @param {number} id
 * @param {string} text
 */
export function offerPaste(id, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  return (focusedElement() ?? elementById(id))?.dispatchEvent(event) === false;
}

/** @param {Element} el */
function hasTextCursor(el) {
  return getComputedStyle(el).cursor === 'text';
}
