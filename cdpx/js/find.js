// Finding elements by the text that they show.
import { childrenOf, closest, elementOf, focusedElement, idOf, nodeOf, squeeze } from './dom.js';
import { modalOver } from './modal.js';
import { hintOf, nameOf } from './names.js';
import { isControl, roleOf, wordSet } from './roles.js';
import { isDisabled, isSecret } from './states.js';
import { isVisible } from './visibility.js';

const TEXTLESS_TAGS = wordSet('script style template noscript head textarea select');
const LONGEST_DESCRIPTION = 80;
/** More matches than this are no use to a caller, and checking each is slow. */
export const MOST_MATCHES = 200;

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
  return squeeze(node instanceof HTMLElement ? node.innerText : node.textContent).toWellFormed();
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
    } else if (child instanceof Text) {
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
 * Returns what shows this text. Rank 0 is exact, 1 exact but for case, 2 a part.
 * @param {string} wanted
 * @param {boolean} hiddenToo
 * @returns {Found[]}
 */
export function findText(wanted, hiddenToo) {
  const folded = wanted.toLowerCase();
  /** @type {Node[][]} */
  const byRank = [[], [], []];
  innermostWithText(document.documentElement, (text) => text.toLowerCase().includes(folded), (node, text) => {
    const whole = node instanceof Text && insideControl(node) ? squeeze(insideControl(node)?.textContent) : text;
    byRank[whole === wanted ? 0 : whole.toLowerCase() === folded ? 1 : 2].push(node);
  });
  /** @type {Map<Node, Found>} */
  const found = new Map();
  for (const [rank, nodes] of byRank.entries()) {
    for (const node of nodes) {
      if (found.size >= MOST_MATCHES) break;
      const visible = isVisible(node) && !modalOver(node) && getComputedStyle(/** @type {Element} */ (elementOf(node))).fontSize !== '0px';
      const target = insideControl(node) ?? node;
      if ((visible || hiddenToo) && !found.has(target)) found.set(target, { ...describe(target), visible, rank });
    }
  }
  return [...found.values()];
}

/**
 * Returns the control that node's text belongs to: the one around it, or its label's.
 * @param {Node} node
 */
function insideControl(node) {
  const el = closest(node, (up) => (isControl(up) && !(/** @type {HTMLElement} */ (up).isContentEditable))
    || (up instanceof HTMLLabelElement && up.control));
  return el instanceof HTMLLabelElement ? el.control : el;
}
