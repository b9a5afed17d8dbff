// Accessible names as Chrome computes them.
import { isLaidOut, isTextField } from './basics.js';
import { childrenOf, isText, referenced, rootOf, shadowOf, squeeze } from './dom.js';
import { generatedText, transformed } from './generated.js';
import { NAMED_BY_CONTENT, roleOf, wordSet } from './roles.js';
import { isSecret, RANGE_ROLES } from './states.js';

export const LABELABLE = wordSet('button input meter output progress select textarea');
const NOT_CONTENT = wordSet('script style template noscript title desc');
/** A name from content stops at these, so a tree item is not named after its subtree. */
const OPAQUE_ROLES = wordSet(`menu menubar listbox tree treegrid grid dialog alertdialog navigation main banner contentinfo
  complementary search tabpanel tablist toolbar radiogroup article figure application iframe status alert`);
const CAPTION_BY_TAG = new Map([['fieldset', 'legend'], ['table', 'caption'], ['svg', 'title']]);
const DEFAULT_BUTTON_NAMES = new Map([['submit', 'Submit'], ['reset', 'Reset'], ['image', 'Submit']]);
const DEEPEST_NAME = 100;

/** @type {WeakMap<Node, Map<Element, HTMLLabelElement[]>>} */
let labelIndex = new WeakMap();

/** Where text may be generated, while a reading that knows is being named. @type {import('./generated.js').GeneratedText | null} */
let knownGenerated = null;

/**
 * @param {import('./generated.js').GeneratedText} generated
 * @param {() => void} name
 */
export function namingWithin(generated, name) {
  knownGenerated = generated;
  try {
    name();
  } finally {
    knownGenerated = null;
  }
}

/** Call this when the DOM may have changed. */
export function forgetLabels() {
  labelIndex = new WeakMap();
}

/**
 * Like el.labels, which scans the whole document for each control.
 * @param {Element} el
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(el) {
  const root = rootOf(el);
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    for (const label of root.querySelectorAll('label')) {
      if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
    labelIndex.set(root, index);
  }
  const own = index.get(el);
  if (own) return own;
  // A label names a component, and so the one field that it is made of.
  const isCore = root instanceof ShadowRoot && el instanceof HTMLInputElement && root.querySelectorAll('input').length === 1;
  return isCore ? labelsOf(root.host) : [];
}

/**
 * @param {Element} el
 * @param {string} role
 */
export function nameOf(el, role = roleOf(el)) {
  return authoredName(el) || nativeName(el)
    || (NAMED_BY_CONTENT.has(role) && squeeze(contentText(el, el, false, 0)))
    || squeeze(el.getAttribute('title'))
    || squeeze(el.getAttribute('placeholder') ?? el.getAttribute('aria-placeholder'))
    || (el instanceof HTMLInputElement && el.type === 'file' ? 'Choose File' : '');
}

/**
 * Returns the name that ARIA attributes give el.
 * @param {Element} el
 */
export function authoredName(el) {
  return labelledText(el, el) || squeeze(el.getAttribute('aria-label'));
}

/** @param {Element} el */
function isUnexposed(el) {
  return el.getAttribute('aria-hidden') === 'true' || getComputedStyle(el).visibility !== 'visible' || !isLaidOut(el);
}

/** @param {Element} el */
function nativeName(el) {
  const tag = el.localName;
  if (tag === 'a') return '';
  if (LABELABLE.has(tag) || tag.includes('-')) {
    const labels = labelsOf(el).filter((label) => !isUnexposed(label));
    const text = squeeze(labels.map((label) => textAlternative(label, el, false, 0)).join(' '));
    if (text) return text;
  }
  return builtInName(el);
}

/** @param {Element} el */
function builtInName(el) {
  const tag = el.localName;
  if (el instanceof HTMLInputElement) {
    if (!/^(button|submit|reset|image)$/.test(el.type)) return '';
    return squeeze((el.type === 'image' && el.alt) || el.value || (el.type === 'image' && el.title) || DEFAULT_BUTTON_NAMES.get(el.type));
  }
  if (tag === 'img' || tag === 'area') return squeeze(el.getAttribute('alt'));
  if (tag === 'option' || tag === 'optgroup') return squeeze(el.getAttribute('label'));
  const caption = CAPTION_BY_TAG.has(tag) && el.querySelector(`:scope > ${CAPTION_BY_TAG.get(tag)}`);
  if (!caption) return '';
  return squeeze(tag === 'svg' ? caption.textContent : contentText(caption, el, false, 0));
}

/**
 * Returns what el adds to the name of `named`. Spaces around it keep words apart.
 * @param {Element} el
 * @param {Element} named
 * @param {boolean} withHidden
 * @param {number} depth
 * @returns {string}
 */
function textAlternative(el, named, withHidden, depth) {
  if (el.localName === 'br') return ' ';
  if ((el.hasAttributes() && el.localName !== 'slot') || el.localName === 'svg' || LABELABLE.has(el.localName)) {
    const own = (el !== named && embeddedValue(el)) || labelledText(el, named) || squeeze(el.getAttribute('aria-label')) || builtInName(el);
    if (own) return ` ${own} `;
  }
  const text = contentText(el, named, withHidden, depth);
  return text.trim() || !el.hasAttribute('title') || el.getAttribute('alt') === '' || !roleOf(el) ? text : ` ${el.getAttribute('title')} `;
}

/** Chrome follows aria-labelledby once, so that two elements cannot name each other for ever. */
let followsLabels = true;

/**
 * @param {Element} el
 * @param {Element} named
 */
function labelledText(el, named) {
  if (!followsLabels || !el.hasAttribute('aria-labelledby')) return '';
  const sources = el.ariaLabelledByElements ?? referenced(el, 'aria-labelledby');
  followsLabels = false;
  try {
    return squeeze(sources.map((source) => textAlternative(source, named, isUnexposed(source), 0)).join(' '));
  } finally {
    followsLabels = true;
  }
}

/** @type {WeakSet<Element>} */
const embedded = new WeakSet();

/**
 * Reports whether a field's value has ever been asked for as part of another element's name.
 * @param {Element} el
 */
export function isEmbeddedInName(el) {
  return embedded.has(el);
}

/** @param {Element} el */
function embeddedValue(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(' ');
  const typed = isTextField(el) && /^(textarea|text|search|email|tel|url|number|range)$/.test(el.type);
  if (typed) embedded.add(el);
  if (isTextField(el)) return typed && !isSecret(el) ? el.getAttribute('aria-valuetext') ?? el.value : '';
  const role = roleOf(el);
  if (RANGE_ROLES.has(role)) return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? el.getAttribute('value') ?? '';
  if (role !== 'listbox') return '';
  return [...el.querySelectorAll('[role=option][aria-selected=true]')].map((option) => nameOf(option)).join(' ');
}

/**
 * @param {Element} el
 * @param {Element} named
 * @param {boolean} withHidden
 * @param {number} depth
 */
function contentText(el, named, withHidden, depth) {
  if (depth > DEEPEST_NAME) return el.textContent ?? '';
  if (el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement) return '';
  const style = getComputedStyle(el);
  const ownTextShows = withHidden || depth === 0 || style.visibility === 'visible';
  const root = shadowOf(el);
  const generates = knownGenerated?.mayBeOn(el) ?? true;
  let text = generates ? generatedText(el, '::before') : '';
  const after = generates ? generatedText(el, '::after') : '';
  const { textTransform } = style;
  // Most links hold only text, which is far cheaper to take whole.
  if (!root && el.childElementCount === 0 && el.localName !== 'slot' && textTransform !== 'capitalize') {
    return text + (ownTextShows ? transformed(el.textContent ?? '', textTransform) : '') + after;
  }
  for (const child of childrenOf(el)) {
    if (isText(child) && ownTextShows) text += transformed(child.data, textTransform, child);
    if (!(child instanceof Element) || NOT_CONTENT.has(child.localName)) continue;
    const { display, visibility } = getComputedStyle(child);
    if (!withHidden && (display === 'none' || child.getAttribute('aria-hidden') === 'true')) continue;
    const role = roleOf(child);
    const opaque = child === named || (!withHidden && OPAQUE_ROLES.has(role) && !embeddedValue(child))
      || (role === 'group' && child.hasAttribute('role'));
    const alternative = withHidden || visibility === 'visible' ? textAlternative : contentText;
    const part = opaque ? ` ${child === named ? '' : authoredName(child)} ` : alternative(child, named, withHidden, depth + 1);
    text += display === 'inline' ? part : ` ${part} `;
  }
  return text + after;
}
