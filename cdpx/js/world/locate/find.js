// Finding elements by the text that they show.
import { childrenOf, closest, encloses, focusedElement, idOf, isText, nodeOf, squeeze } from '../element/dom.js';
import { hintOf } from '../element/hints.js';
import { Listens, listensFor } from '../element/listeners.js';
import { modalOver } from '../element/modal.js';
import { nameOf } from '../element/names.js';
import { charactersOf, MARK, STRIKE } from '../read/parts.js';
import { currentReading } from '../read/read.js';
import { isControl, roleOf, wordSet } from '../element/roles.js';
import { isDisabled, isSecret } from '../element/states.js';
import { renderedText } from '../read/text.js';
import { isVisible } from '../element/visibility.js';
import { isPartOfWord, MOST_MATCHES, wholeWords, WordFit } from './words.js';

const TEXTLESS_TAGS = wordSet('script style template noscript head textarea select');
const LONGEST_DESCRIPTION = 80;

/**
 * @param {Node} node
 * @returns {Found}
 */
export function describe(node) {
  const el = node instanceof Element ? node : null;
  const role = el ? roleOf(el) : 'text';
  const name = (el && nameOf(el, role)) || squeeze(node.textContent?.slice(0, 10 * LONGEST_DESCRIPTION)) || (el ? hintOf(el) : '');
  return {
    id: idOf(node), role: role || 'generic', name: name.slice(0, LONGEST_DESCRIPTION).toWellFormed(),
    visible: isVisible(node), disabled: !!el && isDisabled(el),
  };
}

/** @param {number} id */
export function describeById(id) {
  const node = nodeOf(id);
  return node && describe(node);
}

/** @param {number} id */
export function textOnShow(id) {
  const node = nodeOf(id);
  if (!node || !isVisible(node)) return '';
  return squeeze(node instanceof Element ? renderedText(node) : node.textContent).toWellFormed();
}

/** Returns the focused element, or null if only the page itself has the focus. */
export function describeFocus() {
  const el = focusedElement();
  return el && (el !== document.body || document.body.isContentEditable) ? describe(el) : null;
}

/**
 * Calls found for each innermost node whose text passes test.
 * @param {Element} el
 * @param {(text: string) => boolean} test
 * @param {(node: Node, text: string) => void} found
 * @returns {string | null} el's text, or null if the match was below it
 */
export function innermostWithText(el, test, found, depth = 0) {
  if (TEXTLESS_TAGS.has(el.localName)) return '';
  let text = el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type) && !isSecret(el) ? el.value : '';
  let matched = false;
  const children = depth < 1000 ? [...childrenOf(el)] : [...el.querySelectorAll('*')].filter((inner) => !inner.firstElementChild);
  const mixed = children.some((child) => child instanceof Element);
  for (const child of children) {
    if (child instanceof Element) {
      const inner = child.localName === 'br' ? ' ' : innermostWithText(child, test, found, depth + 1);
      if (inner === null) matched = true;
      else text += inner;
    } else if (isText(child)) {
      text += child.data;
      if (!mixed || !test(squeeze(child.data))) continue;
      found(child, squeeze(child.data));
      matched = true;
    }
  }
  if (matched) return null;
  if (!test(squeeze(text))) return text;
  found(el, squeeze(text));
  return null;
}

/**
 * Calls found for each innermost node of a reading whose text passes test.
 * @param {Part} part
 * @param {(text: string) => boolean} test
 * @param {(node: Node, text: string) => void} found
 * @param {boolean} withStrikes whether ~~ counts as text
 * @returns {string | null} part's text, or null if the match was below it
 */
function innermostShown(part, test, found, withStrikes) {
  const { el, tag, children } = part;
  if (tag === MARK) return withStrikes || children[0] !== STRIKE ? charactersOf(part) : '';
  if (tag === 'br' || part.ornament) return tag === 'br' ? ' ' : '';
  let text = tag === 'input' ? '' : part.says;
  let matched = false;
  const mixed = el.childElementCount > 0;
  for (const child of children) {
    const inner = typeof child === 'string' ? child : innermostShown(child, test, found, withStrikes);
    const node = mixed && typeof child === 'string' && test(squeeze(child)) && textNodeIn(el, squeeze(child));
    if (node) found(node, squeeze(child));
    if (node || inner === null) matched = true;
    else text += inner;
  }
  if (matched) return null;
  if (!test(squeeze(text))) return part.block ? ` ${text} ` : text;
  found(el, squeeze(text));
  return null;
}

/**
 * @param {Element} el
 * @param {string} text
 */
function textNodeIn(el, text) {
  return [...childrenOf(el)].find((child) => isText(child) && squeeze(child.data) === text);
}

/**
 * Returns what shows this text. Rank 0 is exact, 1 exact but for case, 2 a part.
 * @param {string} wanted
 * @param {boolean} hiddenToo whether to add what holds it without showing it
 * @param {number} fit a WordFit
 * @returns {Found[]}
 */
export function findText(wanted, hiddenToo, fit) {
  const [folded, words] = [wanted.toLowerCase(), wholeWords(wanted, fit === WordFit.stem)];
  /** @param {string} text */
  const test = (text) => text.toLowerCase().includes(folded) && (fit === WordFit.anyPart || text.search(words) >= 0);
  /** @type {{node: Node, rank: number, shown: boolean}[]} */
  const matches = [];
  /** @type {(shown: boolean) => (node: Node, text: string) => void} */
  const note = (shown) => (node, text) => {
    const whole = isText(node) && insideControl(node) ? squeeze(insideControl(node)?.textContent) : text;
    matches.push({ node, shown, rank: whole === wanted ? 0 : whole.toLowerCase() === folded ? 1 : 2 });
  };
  innermostShown(currentReading().top, test, note(true), wanted.includes(STRIKE));
  if (hiddenToo) innermostWithText(document.documentElement, test, note(false));
  /** @type {Map<Node, Found>} */
  const found = new Map();
  for (const { node, rank, shown } of matches.sort((a, b) => Number(b.shown) - Number(a.shown) || a.rank - b.rank)) {
    if (found.size >= MOST_MATCHES) break;
    if (fit === WordFit.whole && isPartOfWord(node, wanted)) continue;
    const [visible, target] = [shown && !modalOver(node), insideControl(node) ?? node];
    if ((visible || hiddenToo) && !found.has(target)) found.set(target, { ...describe(target), visible, rank, title: isMereTitle(target) });
  }
  return [...found.values()];
}

/**
 * Reports whether node is the text of a heading that does not ask for a click.
 * @param {Node} node
 */
function isMereTitle(node) {
  /** @param {Element} up */
  const invites = (up) => isControl(up) || listensFor(up, Listens.press) || getComputedStyle(up).cursor === 'pointer';
  const nearest = closest(node, (up) => roleOf(up) === 'heading' || invites(up));
  return nearest !== null && !invites(nearest);
}

/**
 * Returns the control that node's text belongs to: the one around it, or its label's. An icon in a label may be a control itself.
 * @param {Node} node
 */
function insideControl(node) {
  const el = closest(node, (up) => (isControl(up) && !(/** @type {HTMLElement} */ (up).isContentEditable))
    || (up instanceof HTMLLabelElement && up.control));
  if (!(el instanceof HTMLLabelElement)) return el;
  const own = closest(node, (up) => up === el || (listensFor(up, Listens.press) && !encloses(up, el.control)));
  return own === el ? el.control : own;
}
