// The options of a list that the page draws itself.
import { hasWords } from '../element/basics.js';
import { closest, elementById, squeeze } from '../element/dom.js';
import { hasText, partsIn } from '../read/parts.js';
import { currentReading } from '../read/read.js';
import { renderedText } from '../read/text.js';
import { hidesTick, showsTick } from '../element/ticked.js';

const HIGHLIGHT_CLASS = /highlight|focus|hover/i;

/**
 * Returns what the outline does not say about each option. Mirrors form.optionDetails.
 * @param {number[]} ids
 */
export function optionDetails(ids) {
  return ids.map(elementById).map((el) => {
    if (!el) return {};
    // What a grid allows of its cells says nothing of a list that a cell opens.
    const several = closest(el, (up) => up.getAttribute('aria-multiselectable') === 'true' && !/grid/.test(up.role ?? '')) !== null;
    return {
      value: el.getAttribute('data-value') ?? el.getAttribute('value') ?? '',
      text: renderedText(el),
      title: titleOfOption(el),
      selectedIsChosen: several || showsTick(el),
      highlighted: HIGHLIGHT_CLASS.test(el.getAttribute('class') ?? ''),
      showsTicks: el.hasAttribute('aria-checked') || hidesTick(el),
    };
  });
}

/**
 * Returns the words that an option starts with, if a description or a count in another element follows them.
 * @param {Element} option
 */
function titleOfOption(option) {
  const top = currentReading().partOf(option);
  /** @type {(piece: Piece) => string[]} */
  const textsOf = (piece) => (typeof piece === 'string' ? [piece] : piece.children.flatMap(textsOf));
  // Stressed letters, as of a search, divide no title from its description.
  if (!top || [...partsIn(top)].some((part) => /^(b|mark|em|u)$/.test(part.tag) && hasText(part))) return '';
  return squeeze(textsOf(top).find(hasWords)).toWellFormed();
}
