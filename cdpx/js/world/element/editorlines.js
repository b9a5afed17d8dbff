// Code editors that draw only the lines in view.
import { closest, rectsOf } from './dom.js';
import { editorTextBox, skipsLines } from './editors.js';
import { hasTravel } from '../act/scroll.js';

/** Padding, and a line that is half in view, may take this many lines' height. */
const SPARE_LINES = 2;

/**
 * Returns "12/~400" if field belongs to an editor that draws only some of its lines.
 * @param {Element} field
 */
export function editorLines(field) {
  const textBox = editorTextBox(field);
  if (textBox) return linesBesideHiddenField(field, textBox);
  if (!skipsLines(field)) return undefined;
  const lines = [...field.children].filter((line) => line.hasChildNodes());
  const drawnHeight = lines.reduce((sum, line) => sum + line.clientHeight, 0);
  return drawnHeight ? `${lines.length}/~${Math.round(field.scrollHeight / drawnHeight * lines.length)}` : undefined;
}

/**
 * Such an editor has a box, or a scroll bar of its own, as tall as all of its text would be.
 * @param {Element} field
 * @param {Element} textBox
 */
function linesBesideHiddenField(field, textBox) {
  const editor = closest(textBox, (up) => up.contains(field));
  const rows = textRows(textBox);
  if (!editor || !rows.length) return undefined;
  const lineHeight = parseFloat(getComputedStyle(textBox).lineHeight) || rows[0].height;
  const drawnHeight = Math.max(...rows.map((row) => row.top)) - Math.min(...rows.map((row) => row.top)) + lineHeight;
  const scrollers = [...editor.querySelectorAll('div')].filter((box) => !box.closest('[role=listbox]') && hasTravel(box));
  const contentHeights = scrollers.map((box) => box.scrollHeight - parseFloat(getComputedStyle(box).paddingBottom));
  const wholeHeight = Math.max(textBox.clientHeight, ...contentHeights);
  // A text that ends within the view may still have a view's room to scroll past its end.
  const fillsView = drawnHeight > editor.clientHeight - SPARE_LINES * lineHeight;
  const spare = SPARE_LINES * lineHeight + (fillsView ? 0 : editor.clientHeight);
  if (wholeHeight <= drawnHeight + spare) return undefined;
  return `${Math.round(drawnHeight / lineHeight)}/~${Math.round(wholeHeight / lineHeight)}`;
}

/** @param {Element} textBox */
function textRows(textBox) {
  const rows = [];
  const walker = document.createTreeWalker(textBox, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) rows.push(...rectsOf(node));
  return rows;
}
