// The row around a node that has no line in the outline.
import { closest, nodeOf } from '../element/dom.js';
import { hasTwin } from './items.js';
import { renderedText } from './text.js';
import { isVisible } from '../element/visibility.js';

/** A larger box is the page's layout. */
const MOST_ROW_ELEMENTS = 200;

/**
 * Returns the text of the table row, list item or card around a node, or '' if there is none.
 * @param {number} id
 */
export function rowTextById(id) {
  const node = nodeOf(id);
  /** @param {Element} el */
  const isRow = (el) => (el.matches('tr, li, article, [role=row], [role=listitem]') || (!el.matches('td, th') && hasTwin(el)))
    && el.textContent !== node?.textContent;
  const row = closest(node, isRow);
  return row && isVisible(row) && row.getElementsByTagName('*').length <= MOST_ROW_ELEMENTS ? renderedText(row) : '';
}
