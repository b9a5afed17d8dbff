// A part of the reading as plain text.
import { squeeze } from '../element/dom.js';
import { In, MARK, UNSEEN } from './parts.js';
import { currentReading } from './read.js';
import { Reading } from './walk.js';

/**
 * Returns the text that el shows, on one line but for code. If el itself is hidden, it is all of its text.
 * @param {Element} el
 */
export function renderedText(el) {
  const part = currentReading().partOf(el);
  return part && !(part.flags & UNSEEN) ? runOn(part) : wholeText(el);
}

/**
 * Returns el's text, hidden or not.
 * @param {Element} el
 */
export function wholeText(el) {
  return runOn(new Reading(el, 'hiddenToo').top);
}

/**
 * Returns what an editor holds, a block to a line, with its headings and list items marked as in Markdown.
 * @param {Part} part
 */
export function editedText(part) {
  const sign = (/** @type {string} */ tag) => (/^h\d$/.test(tag) ? `${'#'.repeat(Number(tag[1]))} ` : tag === 'li' ? '- ' : '');
  return textLines(part).map(({ text, tag }) => sign(tag) + text).join('\n');
}

/** @param {Part} part */
function runOn(part) {
  // Whoever asks for a raised or struck element itself wants its value, and knows what it is.
  const own = !part.block && part.children.length > 1;
  const children = own
    ? part.children.filter((child) => typeof child === 'string' || child.tag !== MARK || child.el !== part.el)
    : part.children;
  const lines = textLines({ ...part, children, ornament: false }).filter(({ text }) => text);
  return lines.map(({ text, code }, i) => (i === 0 ? '' : code || lines[i - 1].code ? '\n' : ' ') + text).join('').toWellFormed();
}

/**
 * Returns a line for each block and each break, with the heading or list item that it starts. A block of code is one line.
 * @param {Part} top
 */
function textLines(top) {
  /** @type {{text: string, code: boolean, tag: string}[]} */
  const lines = [];
  let [open, starts] = ['', ''];
  /** @type {(code: boolean, blankToo?: boolean) => void} */
  const endLine = (code, blankToo = false) => {
    const text = code ? open.replace(/^\s*\n/, '').trimEnd() : squeeze(open);
    if (text || blankToo) lines.push({ text, code: code && text.includes('\n'), tag: text && starts });
    if (text) starts = '';
    open = '';
  };
  /** @param {Part} part */
  const write = (part) => {
    if (part.ornament) return;
    if (part.tag === 'br') return endLine(false, true);
    if (part.block) endLine(false);
    if (/^(h\d|li)$/.test(part.tag)) starts = part.tag;
    if (part.says) open += ` ${part.says} `;
    for (const child of part.children) {
      if (typeof child === 'string') open += child;
      else write(child);
    }
    if (part.block || part === top) endLine((part.flags & In.code) !== 0 && (part.block || open.trim().includes('\n')));
  };
  write(top);
  return lines;
}
