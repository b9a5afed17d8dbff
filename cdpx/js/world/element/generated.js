// Text that CSS draws before or after an element, or alters.
import { hasWords } from './basics.js';
import { isText } from './dom.js';
import { In } from '../read/parts.js';
import { sheetsOf, someStyleRule, unreadIn } from './sheets.js';
import { isClippedAway } from './visibility.js';

const PSEUDO = /::?(before|after)\b/g;
const NO_TEXT = /^(none|normal|"[\s\p{Co}]*"|)$/u;
const SEPARATOR = /[|,;/·•›»–—]/;
/** querySelectorAll cannot follow these out of the rule, or the root, that they are written in. */
const RELATIVE_SELECTOR = /&|:host|:scope|::part|::slotted/;
/** Reading a rule costs about as much as asking an element. */
const FEW_RULES = 200;

/** Asking for a pseudo-element's style is the dearest step of a walk, so this asks only where a rule may apply. */
export class GeneratedText {
  /** null once any element may have some. @type {Set<Element> | null} */
  #hosts = new Set();
  /** @type {WeakMap<Document | ShadowRoot, string[] | null>} */
  #selectorsByRoot;

  /** @param {GeneratedText} [earlier] of a reading with the same style sheets */
  constructor(earlier) {
    this.#selectorsByRoot = earlier ? earlier.#selectorsByRoot : new WeakMap();
  }

  /** @param {Document | ShadowRoot | Element} scope */
  enter(scope) {
    if (!this.#hosts) return;
    const selectors = scope instanceof Element ? null : this.#selectorsOf(scope);
    try {
      if (!selectors) this.#hosts = null;
      else if (selectors.length) for (const el of scope.querySelectorAll(selectors.join())) this.#hosts.add(el);
    } catch {
      this.#hosts = null; // a selector that only a style sheet may use
    }
  }

  /** @param {Document | ShadowRoot} root */
  #selectorsOf(root) {
    if (!this.#selectorsByRoot.has(root)) this.#selectorsByRoot.set(root, generatingSelectors(root));
    return this.#selectorsByRoot.get(root);
  }

  /** @param {Element} el */
  mayBeOn(el) {
    return this.#hosts?.has(el) ?? true;
  }

  /**
   * Adds to part what its pseudo-element says, if that is more than decoration.
   * @param {Part} part
   * @param {'::before' | '::after'} pseudo
   */
  add({ el, flags, children }, pseudo) {
    const text = generatedText(el, pseudo);
    if (!text) return;
    if (!isTelling(text.trim(), el, (flags & In.code) !== 0)) {
      if (!(flags & In.code) && SEPARATOR.test(text)) children.push(' '); // or the words on either side would run together
      return;
    }
    const style = getComputedStyle(el, pseudo);
    const shows = style.opacity !== '0' && style.visibility === 'visible' && parseFloat(style.fontSize) >= 2 && !isClippedAway(style);
    if (shows) children.push(text);
  }
}

/**
 * A lone letter is an icon font's, and a sign is a bullet unless it stands by a number or by code.
 * @param {string} text
 * @param {Element} el
 * @param {boolean} inCode
 */
function isTelling(text, el, inCode) {
  if (inCode) return /^[+−-]$/.test(text) || /\p{L}{2}/u.test(text); // not the number of a line, nor a prompt
  if (/^[+−-]$/.test(text) && el.closest('td')?.textContent?.trim() === '') return true; // a diff's column of signs
  if (/^[\p{Sc}%+−-]$/u.test(text)) return /^\s*\d[\d\s.,]*$/.test(el.textContent ?? '');
  return /^[✓✔✗✘]$/.test(text) || (hasWords(text) && !/^[a-z]$/i.test(text));
}

/**
 * Returns selectors for the elements that root's rules give text to, or null if asking each element is the only or the cheaper way.
 * @param {Document | ShadowRoot} root
 */
function generatingSelectors(root) {
  let allowance = FEW_RULES + (root instanceof Document ? root.getElementsByTagName('*').length : 0);
  /** @type {string[]} */
  const selectors = [];
  /** @type {Parameters<typeof someStyleRule>[1]} */
  const givesUp = (selector, { style }) => {
    if (selector.search(PSEUDO) < 0 || NO_TEXT.test(style.content)) return --allowance < 0;
    selectors.push(selector.replace(PSEUDO, ':where(*)'));
    return RELATIVE_SELECTOR.test(selector);
  };
  return sheetsOf(root).some((sheet) => unreadIn(sheet).length || someStyleRule(sheet, givesUp)) ? null : selectors;
}

/**
 * Returns the text that CSS draws before or after el.
 * @param {Element} el
 * @param {'::before' | '::after'} pseudo
 */
export function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || content === '""' || style.display === 'none') return '';
  // Text after a slash replaces what comes before it.
  /** @type {string[]} */
  const parts = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const strings = parts.slice(parts.indexOf('/') + 1).filter((part) => part.startsWith('"'));
  const text = strings.map((part) => part.slice(1, -1)).join('')
    .replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)));
  const drawn = transformed(text, style.textTransform);
  return style.display === 'inline' ? drawn : ` ${drawn} `;
}

/**
 * Returns text as text-transform draws it.
 * @param {string} text
 * @param {string} transform
 * @param {Node} [node] where the text stands
 */
export function transformed(text, transform, node) {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  if (transform !== 'capitalize') return text;
  return (characterBefore(node) + text).replace(/(?<![\p{L}\p{N}'’])\p{L}/gsu, (letter) => letter.toUpperCase()).slice(1);
}

/**
 * Returns the last character drawn on the line before node, or a blank.
 * @param {Node | null | undefined} node
 */
function characterBefore(node) {
  /** @param {Node | null} other */
  const inLine = (other) => isText(other) || (other instanceof Element && getComputedStyle(other).display === 'inline');
  while (node && !node.previousSibling) node = inLine(node.parentNode) ? node.parentNode : null;
  return (node && inLine(node.previousSibling) && node.previousSibling?.textContent?.slice(-1)) || ' ';
}
