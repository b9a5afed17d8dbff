// What a person would click to use an element: itself, its labels, or the box that draws it.
import { isDisplayed, NATIVE_FIELDS } from '../element/basics.js';
import { encloses, handleOf, hitTest, parentOf, rectsOf } from '../element/dom.js';
import { editorTextBox } from '../element/editors.js';
import { labelsOf } from '../element/names.js';
import { FIELD_ROLES, isBackingField, isControl, roleOf } from '../element/roles.js';
import { faceOfTick } from '../element/ticked.js';
import { isClippedAway, isVisible } from '../element/visibility.js';
import { wordsIn } from '../locate/words.js';

/** How far above a field, and how much taller, the box that draws it may be. */
const WRAPPER_LEVELS = 3;
const WRAPPER_SLACK_PX = 60;

/**
 * Returns what a person would click to use node: itself, its labels, or the box that draws it.
 * @param {Node} node
 * @returns {Node[]}
 */
export function surfacesOf(node) {
  const textBox = node instanceof Element && editorTextBox(node);
  if (textBox) return isVisible(textBox) ? [textBox] : [];
  const own = isVisible(node) ? [hostThatDraws(node) ?? node] : [];
  if (!(node instanceof Element) || !FIELD_ROLES.has(roleOf(node)) && !node.matches('input,select')) return own;
  const face = faceOfTick(node);
  if (face && isVisible(face)) return [face];
  const handle = handleOf(node);
  if (handle && isVisible(handle)) own.unshift(handle); // its caption may take no click
  const labels = labelsOf(node).filter(isVisible);
  const wrapper = isDisplayed(node) ? wrappersOf(node).find((box) => box.clientWidth > 4 && isVisible(box)) : null;
  const speck = own.length > 0 && isSpeck(node);
  const others = [...labels, ...(wrapper ? [wrapper] : [])];
  // A text field's label only gives it the focus, while its box also opens its list.
  if (roleOf(node) === 'combobox') others.reverse();
  return speck ? [...others, ...own] : [...own, ...others];
}

/**
 * Returns where node draws the words. Any other part of a control does as well, if those are covered or are only its name.
 * @param {Node} node
 * @param {Words} words
 * @returns {(Node | Range)[]}
 */
export function surfacesForWords(node, { text, nth, edge }) {
  const [whole, range] = [surfacesOf(node), wordsIn(node, text)[nth]?.range];
  if (!range || !whole.length) return edge ? [] : whole;
  return node instanceof Element && isControl(node) && !edge ? [range, ...whole] : [range];
}

/**
 * Returns the component that is the face of a button for its list, which it keeps only for the keyboard.
 * @param {Node} node
 */
export function hostThatDraws(node) {
  if (!(node instanceof Element) || !node.hasAttribute('aria-haspopup') || !isClippedAway(getComputedStyle(node))) return null;
  const root = node.getRootNode();
  return root instanceof ShadowRoot && root.querySelectorAll('button,[aria-haspopup]').length === 1 ? root.host : null;
}

/** @param {Element} field */
function isSpeck(field) {
  return rectsOf(field).every((rect) => rect.width < 4 || rect.height < 4);
}

/**
 * Reports whether a click on box is one on the field in it. It is not if the field has a face of its own,
 * and something else covers that: the rest of a table's row does not press its button.
 * @param {Element} box
 * @param {Element} field
 */
export function drawsField(box, field) {
  if (!isVisible(field) || isSpeck(field)) return true;
  const { x, y, width, height } = field.getBoundingClientRect();
  return !field.matches('[type=submit],[type=button],[type=reset],[type=image]')
    && encloses(box, hitTest({ x: x + width / 2, y: y + height / 2 }));
}

/**
 * Returns the small boxes around a field that hold no other field, inner ones first.
 * @param {Element} field
 */
export function wrappersOf(field) {
  const tallest = field.getBoundingClientRect().height + WRAPPER_SLACK_PX;
  const wrappers = [];
  for (let box = parentOf(field); box && box !== document.body && wrappers.length < WRAPPER_LEVELS; box = parentOf(box)) {
    const shared = [...box.querySelectorAll(NATIVE_FIELDS)].some((other) => !field.contains(other) && !isBackingField(other));
    if (shared || box.getBoundingClientRect().height > tallest) break;
    wrappers.push(box);
  }
  return wrappers;
}
