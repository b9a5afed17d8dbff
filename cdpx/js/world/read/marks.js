// What a page says by how it draws its text, put into the text: powers, struck words, ticks and icons.
import { hasWords } from '../element/basics.js';
import { squeeze } from '../element/dom.js';
import { charactersOf, hasText, In, isOnlySigns, MARK, newMark, newPart, partsIn, RUN, STRIKE, UNSEEN } from './parts.js';

/** Longer raised text is small print, not a power or a note. */
const LONGEST_SCRIPT = 24;
/** These read the same when they are not raised. */
const PLAIN_WHEN_RAISED = /^([[(].*|st|nd|rd|th|er|re|ère|ème|TM|SM)$/;
const PERMALINK_SIGNS = /^([#¶§⚓🔗∞\u200b]\ufe0f?)+$/u;
const SCRIPT_MARKS = new Map([['sup', '^'], ['super', '^'], ['sub', '_']]);
const MOST_ICON_ELEMENTS = 12;

/**
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
export function isStruck(tag, style) {
  return tag === 'del' || style.textDecorationLine.includes('line-through');
}

/**
 * Adds marks to a part whose content has been read.
 * @param {Part} part
 * @param {CSSStyleDeclaration} style
 * @param {boolean} struck
 */
export function addMeaning(part, style, struck) {
  const { tag, children } = part;
  if (tag === 'input') return sayTick(part);
  if (tag === 'a' && isPermalink(part)) part.ornament = true;
  else if (isCell(part) && !hasText(part)) sayIcons(part);
  else if (tag === 'sup' || tag === 'sub' || (!part.block && tag !== 'a' && children.length === 1)) markScript(part, style);
  if (struck) strike(part);
}

/** @param {Part} part */
function isCell({ el, tag, attributes }) {
  return tag === 'td' || tag === 'th' || (attributes.includes('role') && /cell|header$/.test(el.role ?? ''));
}

/** @param {Part} link */
function isPermalink(link) {
  if (link.children.length > 3 || !(link.el instanceof HTMLAnchorElement) || !isOnlySigns(link)) return false;
  return PERMALINK_SIGNS.test(squeeze(charactersOf(link))) && link.el.href.includes('#');
}

/** @param {Part} part */
function sayTick(part) {
  const { type, checked } = /** @type {HTMLInputElement} */ (part.el);
  if (type === 'checkbox' && part.el.closest(checked ? 'li,td,label' : 'li')) part.says = checked ? '[x]' : '[ ]';
}

/**
 * Marks raised or lowered text, so that 2^31 does not read as 231.
 * @param {Part} part
 * @param {CSSStyleDeclaration} style
 */
function markScript(part, style) {
  const { el, tag, children: [only] } = part;
  const mayBeStyled = typeof only === 'string' && only.length <= LONGEST_SCRIPT && !(part.flags & In.code) && part.attributes.length > 0;
  const mark = SCRIPT_MARKS.get(tag) ?? (mayBeStyled && (SCRIPT_MARKS.get(style.verticalAlign) ?? (isCents(el, only, style) && '^')));
  if (!mark) return;
  const text = squeeze(charactersOf(part));
  if (!hasWords(text) || text.length > LONGEST_SCRIPT || /^[\^_]/.test(text) || (mark === '^' && PLAIN_WHEN_RAISED.test(text))) return;
  if (/^[-−]?[\p{L}\p{N}]+[+−-]?$/u.test(text)) enclose(part, mark, '');
  else enclose(part, `${mark}(`, ')');
}

/**
 * Shops set the cents of a price smaller, straight after its digits.
 * @param {Element} el
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 */
function isCents(el, text, style) {
  const before = /^\d\d$/.test(text) && el.previousSibling;
  if (!before || !/\d$/.test(before.textContent ?? '')) return false;
  const whole = before instanceof Element ? before : el.parentElement ?? el;
  return parseFloat(style.fontSize) < 0.85 * parseFloat(getComputedStyle(whole).fontSize);
}

/**
 * Strikes out each block's text by itself, since a mark cannot span lines.
 * @param {Part} part
 */
function strike(part) {
  if (!hasText(part)) return;
  part.rewritten = true;
  const holdsBlocks = part.children.some((child) => typeof child !== 'string' && (child.block || child.tag === 'br'));
  if (!holdsBlocks) return enclose(part, STRIKE, STRIKE);
  part.children = part.children.map((child) => {
    const inner = typeof child === 'string' ? newPart(part.el, RUN, 'inline', part.flags, [child]) : child;
    if (inner.position !== 'absolute' && inner.position !== 'fixed') strike(inner); // the line does not reach those
    return hasText(inner) ? inner : child;
  });
}

/**
 * Puts marks tightly around part's text, with its blanks outside them.
 * @param {Part} part
 * @param {string} open
 * @param {string} close
 */
function enclose(part, open, close) {
  part.rewritten = true;
  const [before, after] = [takeBlanks(part, 0), takeBlanks(part, -1)];
  const marks = [open, close].map((text) => text && newMark(part.el, text));
  part.children = [before, marks[0], ...part.children, marks[1], after].filter(Boolean);
}

/**
 * Removes and returns the white space at one end of part.
 * @param {Part} part
 * @param {0 | -1} end
 * @returns {string}
 */
function takeBlanks(part, end) {
  const edge = part.children.at(end);
  if (typeof edge !== 'string') return edge && edge.tag !== MARK ? takeBlanks(edge, end) : '';
  const text = end ? edge.trimEnd() : edge.trimStart();
  part.children.splice(end, 1, ...(text ? [text] : []));
  const blanks = end ? edge.slice(text.length) : edge.slice(0, edge.length - text.length);
  return text ? blanks : blanks + takeBlanks(part, end);
}

/**
 * Lets the label of its first icon stand for a cell that has no text.
 * @param {Part} cell
 */
function sayIcons(cell) {
  if (cell.el.querySelectorAll('*').length > MOST_ICON_ELEMENTS) return;
  cell.rewritten = true;
  if (cell.el.ariaChecked) return void cell.children.push(newMark(cell.el, cell.el.ariaChecked === 'true' ? '[x]' : '[ ]'));
  const parts = [...partsIn(cell)];
  if (parts.some(({ tag }) => /^(input|select|textarea|iframe)$/.test(tag))) return;
  for (const part of parts) {
    const { el, tag, flags } = part;
    if (part.says) return;
    if (part === cell || flags & In.invisible) continue;
    const spoken = flags & UNSEEN ? el.textContent : ''; // for screen readers, beside the icon
    const title = tag === 'svg' ? el.querySelector('title')?.textContent : el.getAttribute('title');
    part.says = squeeze(el.ariaLabel || el.getAttribute('alt') || title || spoken);
    if (part.says) return;
  }
}
