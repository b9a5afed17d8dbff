// Blocks of code. However a highlighter draws one, it becomes lines of text without their numbers.
import { charactersOf, hasText, In } from './parts.js';

export const GUTTER_CLASS = /line-?n(o|um|br)|gutter|\b(ln|lnt|rouge-gutter)\b/i;
const LANGUAGE_CLASS = /(?:^|\s)(?:(?:language|lang|highlight(?:-source|-text)?|source|src)-|brush: ?|sourceCode )([a-z][\w+#.-]*)/i;
const NO_LANGUAGE = /^(none|default|text|plain|plaintext|txt|nohighlight|auto|wrapper|container|code|block)$/;
const MONOSPACE = /mono|courier|consolas|menlo/i;
/** How far above a block of code its language may be named. */
const LANGUAGE_LEVELS = 3;
const LONGEST_BUTTON = 20;

/**
 * @param {Part} part
 * @param {CSSStyleDeclaration} style
 */
export function drawsCode({ el, tag, attributes, block, cursor }, style) {
  if (tag === 'pre') return true;
  if (!block || (tag !== 'code' && !attributes.length)) return false;
  // An editor that draws its own text may indent it with no-break spaces.
  if (cursor === 'text' && el.ariaHidden === 'true' && MONOSPACE.test(style.fontFamily)) return true;
  // A line of a diff or a listing is often a cell with nothing but code in it. A pre there is a block by itself.
  const line = tag === 'td' && el.childElementCount === 1 && el.querySelector(':scope > :not(pre)');
  return isCodeStyle(style) || (!!line && isCodeStyle(getComputedStyle(line)) && line.textContent?.trim() === el.textContent?.trim());
}

/** @param {CSSStyleDeclaration} style */
function isCodeStyle(style) {
  return /^(preserve|break-spaces)$/.test(style.whiteSpaceCollapse) && MONOSPACE.test(style.fontFamily);
}

/**
 * Reports whether a part of some code, or a block beside it, only numbers its lines.
 * @param {Part} part
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isBlock whether the code starts at part
 */
export function isGutter(part, style, isBlock) {
  const { el, children } = part;
  const mayNumber = isBlock ? part.tag === 'pre' : part.attributes.length > 0;
  if (!mayNumber || !children.every(hasOnlyDigits) || !hasText(part)) return false;
  const box = isBlock ? el.closest('td') ?? el.parentElement ?? el : el;
  if ([el, box].some((named) => GUTTER_CLASS.test(named.getAttribute('class') ?? ''))) return true;
  if (!isBlock) return style.userSelect === 'none' && el.parentElement !== null && getComputedStyle(el.parentElement).userSelect !== 'none';
  const numbers = charactersOf(part).trim().split(/\s+/).map(Number);
  return box.localName === 'td' && !box.previousElementSibling && !!box.nextElementSibling?.querySelector('pre')
    && numbers.length > 1 && numbers.every((number, i) => number === numbers[0] + i);
}

/**
 * Reports whether a part is a line's number in the margin of an editor, which lies outside its code.
 * @param {Part} part
 */
export function isLineNumber({ el, attributes, children, position }) {
  if (children.length !== 1 || typeof children[0] !== 'string' || !attributes.length || !/^\d+$/.test(children[0])) return false;
  return GUTTER_CLASS.test(el.getAttribute('class') ?? '') && (position === 'absolute' || el.closest('[aria-hidden=true]') !== null);
}

/**
 * @param {Piece} piece
 * @returns {boolean}
 */
function hasOnlyDigits(piece) {
  return typeof piece === 'string' ? /^[\d\s]*$/.test(piece) : piece.children.every(hasOnlyDigits);
}

/**
 * Reports whether a part lies over a block of code, to copy it or to hide its prompts.
 * @param {Part} part
 */
export function isCodeButton(part) {
  const { el, tag, position, cursor } = part;
  if (position !== 'absolute' || (tag !== 'button' && (cursor !== 'pointer' || tag === 'a'))) return false;
  return [el.previousElementSibling, el.nextElementSibling].some((beside) => beside?.localName === 'pre')
    && charactersOf(part).trim().length <= LONGEST_BUTTON;
}

/**
 * Makes all that is in a block of code run on, with a newline where a line ends.
 * @param {Part} code
 */
export function asCode(code) {
  let atLineStart = true;
  /** @param {Part} part */
  const flatten = (part) => {
    const { display, el } = part;
    // The blanks between its children are not drawn.
    const spacesOut = display === 'table-cell' ? !isCodeStyle(getComputedStyle(el)) : /flex|grid|table/.test(display);
    const inRow = display.includes('flex') && getComputedStyle(el).flexDirection === 'row';
    /** @type {Piece[]} */
    const pieces = [];
    const endLine = () => {
      pieces.push('\n');
      atLineStart = true;
    };
    for (const child of asDrawn(part.children)) {
      if (typeof child === 'string') {
        if (spacesOut && !child.trim()) continue;
        pieces.push(child);
        atLineStart = child.endsWith('\n');
      } else if (child.tag === 'button') {
        child.ornament = true; // it copies or runs the code
        pieces.push(child);
      } else {
        const isLine = child.block && !inRow && child.display !== 'table-cell' && getComputedStyle(child.el).float === 'none';
        if (isLine && !atLineStart) endLine();
        flatten(child);
        pieces.push(Object.assign(child, { display: 'inline', block: false }));
        if (isLine && (!atLineStart || isBlankLine(child))) endLine();
      }
    }
    part.children = pieces;
  };
  flatten(code);
  code.rewritten = true;
}

/**
 * An editor that places each line by itself may keep them in any order.
 * @param {Piece[]} pieces
 * @returns {Piece[]}
 */
function asDrawn(pieces) {
  if (pieces.length < 2 || !pieces.every((piece) => typeof piece !== 'string' && piece.position === 'absolute')) return pieces;
  const lines = /** @type {Part[]} */ (pieces).map((line) => ({ line, top: line.el.getBoundingClientRect().top }));
  return lines.sort((a, b) => a.top - b.top).map(({ line }) => line);
}

/** @param {Part} line */
function isBlankLine(line) {
  return charactersOf(line) === '' && (line.el.clientHeight > 0 || (line.flags & In.folded) !== 0);
}

/**
 * Makes one block of a box that holds a block of code for each line.
 * @param {Part} part
 */
export function joinCodeLines(part) {
  if (!part.block || part.display.startsWith('table') || part.children.length < 2) return;
  let lines = 0;
  for (const child of part.children) {
    if (typeof child === 'string' ? child.trim() : !isCodeLine(child) && (child.flags & In.code || hasText(child))) return;
    if (typeof child !== 'string' && child.flags & In.code) lines++;
  }
  if (lines < 2) return;
  part.children = part.children.filter((child) => typeof child !== 'string');
  part.flags |= In.code;
  asCode(part);
}

/** @param {Part} part */
function isCodeLine(part) {
  if (!(part.flags & In.code) || !part.block || charactersOf(part).trimEnd().includes('\n')) return false;
  const { marginTop, marginBottom } = getComputedStyle(part.el);
  return marginTop === '0px' && marginBottom === '0px';
}

/**
 * Returns the language that a page names for a block of code, or ''.
 * @param {Element} block
 */
export function languageOf(block) {
  const named = [block.querySelector('code'), block];
  for (let up = block.parentElement; up && named.length < 2 + LANGUAGE_LEVELS; up = up.parentElement) named.push(up);
  for (const el of named) {
    const stated = el?.getAttribute('data-language') ?? el?.getAttribute('data-lang');
    const language = (stated ?? LANGUAGE_CLASS.exec(el?.getAttribute('class') ?? '')?.[1] ?? '').toLowerCase();
    if (/^[\w+#.-]{1,30}$/.test(language)) return NO_LANGUAGE.test(language) ? '' : language;
  }
  return '';
}
