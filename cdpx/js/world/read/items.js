// Building and reading lists of collected items.
import { isInline } from '../element/basics.js';
import { idOf, squeeze } from '../element/dom.js';
import { In } from './parts.js';
import { wordSet } from '../element/roles.js';

const UNIT_ROLES = wordSet('listitem article form group figure row');

/** Mirrors outline.Kind. A span groups items without ending their line. */
export const Kind = { row: 1, cell: 2, span: 3 };

/**
 * Adds text to the run that is being built, with no doubled spaces.
 * @param {Item[]} out
 * @param {string} text
 * @param {boolean} [exact] whether each space counts, as in code
 */
export function addText(out, text, exact) {
  const last = out[out.length - 1];
  if (typeof last === 'string') out[out.length - 1] += !exact && last.endsWith(' ') && text.startsWith(' ') ? text.slice(1) : text;
  else if (exact || text !== ' ' || flows(last)) out.push(text);
}

/**
 * Ends the run that is being built, if there is one.
 * @param {Item[]} out
 */
export function addBreak(out) {
  if (flows(out[out.length - 1])) out.push({});
}

/**
 * Reports whether item can share a line with its neighbours.
 * @param {Item | undefined} item
 */
function flows(item) {
  return typeof item === 'string' || item?.r === 'link' || item?.k === Kind.span;
}

/**
 * Drops the blanks and breaks at the end of items, and returns it.
 * @param {Item[]} items
 */
export function trimItems(items) {
  for (let last; (last = items[items.length - 1]) !== undefined; items.pop()) {
    if (typeof last === 'string' ? last.trim() : last.c || last.r || last.k || last.i) break;
  }
  return items;
}

/**
 * Returns the texts and names in items, one for each line, but no guessed name.
 * @param {Item[]} items
 * @returns {string[]}
 */
export function textsIn(items) {
  return items.flatMap((item) => (typeof item === 'string' ? [squeeze(item)] : [item.g ? '' : item.n ?? '', ...textsIn(item.c ?? [])]))
    .filter((text) => /\P{Cf}/u.test(text)); // a space of no width is no text
}

/**
 * Returns the outermost nodes in items that have a line of their own.
 * @param {Item[]} items
 * @returns {OutlineNode[]}
 */
export function elementsIn(items) {
  return items.flatMap((item) => {
    if (typeof item === 'string') return [];
    return item.r ? [item] : elementsIn(item.c ?? []);
  });
}

/**
 * Adds an element's node, or else its bare content, to out.
 * @param {Part} part
 * @param {OutlineNode | null} node
 * @param {string} role
 * @param {Item[]} content
 * @param {Item[]} out
 * @param {boolean} doubtful whether Chrome may know a role that no script can see
 */
export function place({ el, tag, block, display, flags }, node, role, content, out, doubtful) {
  const undecided = doubtful && !node;
  const inCode = (flags & In.code) !== 0;
  if (doubtful && node) node.q = true;
  if (undecided && block) {
    out.push({ i: idOf(el), q: true, c: trimItems(content) });
  } else if (node && (node.r !== 'link' || node.k)) {
    out.push(node);
  } else if (block) {
    addBlock(out, node ? [node] : trimItems(content), el, role);
    if (tag === 'dd' && content.length) /** @type {OutlineNode} */ (out.at(-1)).v = true;
  } else {
    const spaced = !isInline(display);
    const [first, last] = [content[0], content[content.length - 1]];
    if (spaced || (node && typeof first === 'string' && first.startsWith(' '))) addText(out, ' ');
    if (node) addLink(out, node);
    else if (undecided) out.push({ i: idOf(el), q: true, k: Kind.span, c: content });
    else for (const item of content) if (typeof item === 'string') addText(out, item, inCode); else out.push(item);
    if (spaced || (node && typeof last === 'string' && last.endsWith(' '))) addText(out, ' ');
  }
}

/**
 * Marks around all of a link's text go outside it, so that it stays within its line.
 * @param {Item[]} out
 * @param {OutlineNode} link
 */
function addLink(out, link) {
  const [text, more] = link.c ?? [];
  const marks = typeof text === 'string' && !more && link.n ? text.trim().split(link.n) : [];
  if (marks.length !== 2 || !/^([\^_]|[\^_]\(\)|~~~~)$/.test(marks.join(''))) return void out.push(link);
  addText(out, marks[0]);
  out.push(Object.assign(link, { c: undefined, e: true }));
  if (marks[1]) out.push(marks[1]);
}

/**
 * @param {Item[]} out
 * @param {Item[]} content
 * @param {Element} el
 * @param {string} role
 */
function addBlock(out, content, el, role) {
  if (!content.length) return addBreak(out);
  const only = content.length === 1 && !flows(content[0]) ? /** @type {OutlineNode} */ (content[0]) : null;
  const group = only && only.k !== Kind.span ? only : { c: content };
  if (!group.r && (group.c?.length ?? 0) > 1 && (UNIT_ROLES.has(role) || hasTwin(el))) group.u = true;
  if (role === 'listitem' || role === 'article') group.l = true;
  out.push(group);
}

/**
 * A box beside another of the same class is one of a list of cards.
 * @param {Element} el
 */
export function hasTwin(el) {
  const look = el.classList[0];
  return !!look && (el.nextElementSibling?.classList[0] === look || el.previousElementSibling?.classList[0] === look);
}
