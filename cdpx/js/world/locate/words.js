// Finding whole words in a text, and where a page draws them.
import { isInline } from '../element/basics.js';
import { childrenOf, elementOf, isText, rectsOf } from '../element/dom.js';
import { editorTextBox, isEditorAid } from '../element/editors.js';
import { UNSEEN } from '../read/parts.js';
import { currentReading } from '../read/read.js';

const WORD_CHARACTER = '[\\p{L}\\p{N}\\p{M}_]';
/** These scripts put no space around a word, or join particles to it. */
const UNSPACED = '[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\p{scx=Thai}\\p{scx=Laoo}\\p{scx=Khmr}\\p{scx=Mymr}]';
/** A word goes on where two of these meet. Mirrors locate.joinsWord. */
const JOINING = `[${WORD_CHARACTER}--${UNSPACED}]`;
const WORD_EDGE = `(?:(?<!${JOINING})|(?!${JOINING}))`;
const NUMBER_EDGE = '(?:(?<!\\p{N})|(?!\\p{N}))';
/** How much of its words a text has to cover. Mirrors locate.wordFit. */
export const WordFit = { whole: 0, stem: 1, anyPart: 2 };
/** More matches than this are no use to a caller, and checking each is slow. */
export const MOST_MATCHES = 200;

/**
 * Returns a pattern for wanted as whole words, in any letter case and with any white space between them.
 * @param {string} wanted
 * @param {boolean} isStem whether the last word may go on, unless as a longer number
 */
export function wholeWords(wanted, isStem = false) {
  const words = wanted.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(WORD_EDGE + words.join('[\\s\\u200b]+') + (isStem ? NUMBER_EDGE : WORD_EDGE), 'giv');
}

/**
 * Returns where text has wanted as whole words. Matches in the same letter case beat the rest.
 * @param {string} text
 * @param {string} wanted with single spaces
 */
export function spansOf(text, wanted) {
  const spans = [...text.matchAll(wholeWords(wanted))].map(({ 0: found, index }) => (
    { start: index, end: index + found.length, exact: found.replace(/[\s\u200b]+/g, ' ') === wanted }));
  return (spans.some(({ exact }) => exact) ? spans.filter(({ exact }) => exact) : spans).slice(0, MOST_MATCHES);
}

/**
 * Returns the text that the reading has in node, a block to a line, and where each text node starts in it.
 * @param {Node} node
 */
function drawnTextIn(node) {
  const reading = currentReading();
  const textBox = node instanceof Element && editorTextBox(node);
  /** @type {{node: Text, start: number}[]} */
  const pieces = [];
  let text = '';
  /** @type {(child: Node, shows: boolean) => void} */
  const add = (child, shows) => {
    if (isText(child) && shows) {
      pieces.push({ node: child, start: text.length });
      text += child.data;
    }
    const part = child instanceof Element && reading.partOf(child);
    if (!part || /^(textarea|select)$/.test(part.tag) || (textBox && child !== textBox && isEditorAid(part.el))) return;
    const edge = part.tag === 'br' || !isInline(getComputedStyle(part.el).display) ? '\n' : '';
    text += edge;
    for (const inner of textBox ? fromTheTop(part.el) : childrenOf(part.el)) add(inner, !(part.flags & UNSEEN));
    text += edge;
  };
  add(textBox || node, true);
  return { text, pieces };
}

/**
 * An editor that places each line by itself keeps them in the order in which it drew them.
 * @param {Element} el
 */
function fromTheTop(el) {
  const children = [...childrenOf(el)];
  if (!children.every((child) => child instanceof HTMLDivElement)) return children;
  return children.sort((a, b) => a.offsetTop - b.offsetTop);
}

/**
 * Returns the places where node draws wanted as whole words, each with the text that it was found in.
 * @param {Node} node
 * @param {string} wanted
 */
export function wordsIn(node, wanted) {
  const { text, pieces } = drawnTextIn(node);
  return spansOf(text, wanted).map((span) => {
    const first = pieces.findLast(({ start }) => start <= span.start) ?? pieces[0];
    const last = pieces.findLast(({ start }) => start < span.end) ?? first;
    const range = new Range();
    range.setStart(first.node, span.start - first.start);
    range.setEnd(last.node, span.end - last.start);
    return { ...span, text, range };
  }).filter(({ range }) => rectsOf(range).length > 0);
}

/**
 * Reports whether node only stresses a part of a longer word, as a search result does.
 * @param {Node} node
 * @param {string} wanted
 */
export function isPartOfWord(node, wanted) {
  /** @param {Node | null} near */
  const isStress = (near) => near instanceof Element && near.matches('b,strong,i,em,u,mark');
  if (!isStress(node) && !(isText(node) && [node.previousSibling, node.nextSibling].some(isStress))) return false;
  const around = elementOf(node.parentNode ?? node);
  return !!around && wordsIn(node, wanted).length > 0 && wordsIn(around, wanted).length === 0;
}
