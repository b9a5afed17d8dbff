// The result of a walk: a tree of parts, each an element with the text that it shows.
import { hasWords } from '../element/basics.js';
import { squeeze } from '../element/dom.js';

/** What a part inherits from those around it, as bits. */
export const In = {
  invisible: 1, faint: 2, offPage: 4, clipped: 8, code: 16, struck: 32, editor: 64,
  /** In a closed tab or section, or a row's hover actions, which are read all the same. It has no boxes to measure. */
  folded: 128,
  /** Hidden or not, it is read. */
  revealed: 256,
  /** In a pre whose lines are those of its source, even if a style runs them together. */
  asWritten: 512,
  // The rest are the outline's own.
  pointer: 1024, inert: 2048, disabled: 4096, table: 8192, label: 16384, control: 32768, grid: 65536,
};
/** No text shows here, though a control or a box below may. */
export const UNSEEN = In.invisible | In.faint | In.offPage | In.clipped;

/** The tag of a part that skiff adds so that meaning survives, such as the ^ of a power. */
export const MARK = '#mark';
/** The tag of a part that only groups some of its element's text. */
export const RUN = '#run';
export const STRIKE = '~~';
/** @type {readonly string[]} */
const NO_ATTRIBUTES = [];

/**
 * @param {Element} el
 * @param {string} tag
 * @param {string} display
 * @param {number} flags
 * @param {Piece[]} children
 * @returns {Part}
 */
export function newPart(el, tag, display, flags, children) {
  const block = !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby') && display !== 'math';
  return {
    el, tag, attributes: NO_ATTRIBUTES, display, block, flags, children,
    cursor: '', position: '', scrolls: false, ornament: false, says: '', inherited: -1, rewritten: false, collected: null,
  };
}

/**
 * @param {Element} el what the mark is about
 * @param {string} text
 */
export function newMark(el, text) {
  return newPart(el, MARK, 'inline', 0, [text]);
}

/**
 * Yields part and every part below it, in the order of the page.
 * @param {Part} part
 * @returns {Generator<Part>}
 */
export function* partsIn(part) {
  const stack = [part];
  for (let next; (next = stack.pop()); ) {
    yield next;
    for (let i = next.children.length - 1; i >= 0; i--) {
      const child = next.children[i];
      if (typeof child !== 'string') stack.push(child);
    }
  }
}

/**
 * Returns the characters in piece, with nothing between its blocks.
 * @param {Piece} piece
 * @returns {string}
 */
export function charactersOf(piece) {
  return typeof piece === 'string' ? piece : piece.children.map(charactersOf).join('');
}

/**
 * @param {Piece} piece
 * @returns {boolean}
 */
export function hasText(piece) {
  return typeof piece === 'string' ? /\S/.test(piece) : piece.children.some(hasText);
}

/**
 * Reports whether part shows a few signs, such as ¶ or an arrow, and no word.
 * @param {Part} part
 */
export function isOnlySigns(part) {
  const text = squeeze(charactersOf(part));
  return text !== '' && !hasWords(text);
}
