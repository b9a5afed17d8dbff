// Changes that leave every word as it was: the format of an editor's selection, and the classes of what was pressed.
import { isInline } from '../element/basics.js';
import { closest, elementOf, isText } from '../element/dom.js';

/** These follow the pointer and the keyboard, whatever the press did. */
const PASSING_CLASS = /hover|focus|ripple|waves|press|touch|mouse|pointer|animat|transition/i;

/** Each element under the first press, with its classes then. @type {Map<Element, string[]>} */
const pressed = new Map();
/** @type {ReturnType<typeof editedSelection>} */
let selected = null;

addEventListener('pointerdown', (event) => {
  for (const el of pressed.size ? [] : event.composedPath()) if (el instanceof Element) pressed.set(el, classesOf(el));
}, { capture: true, passive: true });

export function noteLooks() {
  pressed.clear();
  selected = editedSelection();
}

export function forgetLooks() {
  pressed.clear();
  selected = null;
}

/** Mirrors action.looks. */
export function changedLooks() {
  const now = selected && editedSelection();
  return {
    formats: selected && now?.words === selected.words ? differences(selected.formats, now.formats) : [],
    classes: [...pressed].flatMap(([el, was]) => (el.isConnected ? differences(was, classesOf(el)) : [])),
  };
}

/**
 * @param {string[]} before
 * @param {string[]} after
 */
function differences(before, after) {
  const gained = after.filter((name) => !before.includes(name));
  const lost = before.filter((name) => !after.includes(name));
  return [...gained.map((name) => `+${name}`), ...lost.map((name) => `-${name}`)];
}

/** @param {Element} el */
function classesOf(el) {
  return [...el.classList].filter((name) => !PASSING_CLASS.test(name));
}

/** Returns how the selection in a rich editor starts to look, and the words by which to know it again. */
function editedSelection() {
  const editor = document.activeElement;
  const selection = editor instanceof HTMLElement && editor.isContentEditable ? getSelection() : null;
  if (!editor || !selection?.rangeCount) return null;
  const el = elementOf(firstTextIn(selection.getRangeAt(0)));
  const block = closest(el, (up) => !isInline(getComputedStyle(up).display));
  if (!el || !block) return null;
  const own = formatsOf(block, editor);
  // A caret takes on the look of wherever it is moved to, which changes nothing.
  const formats = selection.isCollapsed ? own : formatsOf(el, editor);
  return { words: `${selection}\n${block.textContent}`, formats };
}

/**
 * A range may start at the very end of the text before it.
 * @param {Range} range
 */
function firstTextIn(range) {
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  walker.currentNode = range.startContainer;
  for (let node = /** @type {Node | null} */ (walker.currentNode); node; node = walker.nextNode()) {
    const from = node === range.startContainer ? range.startOffset : 0;
    if (isText(node) && range.intersectsNode(node) && node.data.slice(from).trim()) return node;
  }
  return range.startContainer;
}

/**
 * Names the ways in which el's text stands out from the editor's own.
 * @param {Element} el
 * @param {Element} editor
 */
function formatsOf(el, editor) {
  const [style, plain] = [getComputedStyle(el), getComputedStyle(editor)];
  const within = (/** @type {(up: Element) => boolean} */ test) => (closest(el, (up) => up === editor || test(up)) ?? editor) !== editor;
  const lined = (/** @type {string} */ line) => within((up) => getComputedStyle(up).textDecorationLine.includes(line));
  const styled = ['color', 'font-size', 'font-family', 'text-align']
    .filter((name) => style.getPropertyValue(name) !== plain.getPropertyValue(name))
    .map((name) => `${name}: ${style.getPropertyValue(name)}`);
  const named = {
    bold: Number(style.fontWeight) >= 600,
    italic: style.fontStyle !== 'normal',
    underlined: lined('underline'),
    struck: lined('line-through'),
    link: within((up) => up.localName === 'a'),
    highlighted: within((up) => getComputedStyle(up).backgroundColor !== 'rgba(0, 0, 0, 0)'),
  };
  return [...Object.entries(named).filter(([, has]) => has).map(([name]) => name), ...styled];
}
