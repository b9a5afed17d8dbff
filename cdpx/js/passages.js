// The text on show, block by block, for judging whether a page rendered properly.
import { isInline } from './basics.js';
import { childrenOf } from './dom.js';
import { isVisible } from './visibility.js';

/**
 * Mirrors query.Passage.
 * @typedef {{text: string, kind: string}} Passage
 */

/** What a page marks as a sample of code, or hands to a person to edit. */
const SAMPLE_MARKUP = `code, kbd, samp, var, tt, textarea, [role=code], [contenteditable]:not([contenteditable=false]),
  .CodeMirror, .cm-editor, .monaco-editor,
  :is(.highlight, .sourceCode, [class*=language-]) pre, pre:is(.highlight, .prettyprint, [class*=language-], [class*=brush])`;

/** Returns this document's text without its code samples, and the status that it was served with. */
export function shownPassages() {
  /** @type {Passage[]} */
  const passages = [];
  let open = { text: '', kind: '' };
  const endPassage = () => {
    if (open.text.trim()) passages.push(open);
    open = { text: '', kind: '' };
  };
  /**
   * @param {Element} el
   * @param {string} around the kind of the text around el
   */
  const visit = (el, around) => {
    const { display, whiteSpaceCollapse } = /** @type {CSSStyleDeclaration & {whiteSpaceCollapse: string}} */ (getComputedStyle(el));
    if (display === 'none') return;
    const inline = isInline(display);
    const kind = around === 'preformatted' ? around : passageKind(el) || around;
    const entered = enteredText(el);
    if (entered || !inline) endPassage();
    if (entered) passages.push({ text: entered, kind: 'field' });
    // The space keeps the texts of neighbouring elements from reading as one word.
    open.text += el.localName === 'br' ? '\n' : ' ';
    for (const child of el.matches(SAMPLE_MARKUP) ? [] : childrenOf(el)) {
      if (child instanceof Element) visit(child, kind);
      else if (!(child instanceof Text)) continue;
      else if (!child.data.trim()) open.text += whiteSpaceCollapse === 'collapse' ? ' ' : child.data;
      else if (isVisible(child)) {
        open.kind = open.text.trim() && open.kind !== kind ? 'text' : kind;
        open.text += whiteSpaceCollapse === 'collapse' ? child.data.replace(/\s+/g, ' ') : child.data;
      }
    }
    open.text += ' ';
    if (!inline) endPassage();
  };
  if (document.body) visit(document.body, 'text');
  endPassage();
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return { url: location.href, status: load?.responseStatus ?? 0, passages };
}

/** @param {Element} el */
function passageKind(el) {
  if (el.localName === 'pre') return 'preformatted';
  return el.matches('h1, h2, h3, h4, h5, h6, a[href], th, td, dt, li, option') ? 'label' : '';
}

/**
 * Returns what a text field or a closed list shows.
 * @param {Element} el
 */
function enteredText(el) {
  if (el instanceof HTMLSelectElement) return isVisible(el) ? el.selectedOptions[0]?.label : '';
  return el instanceof HTMLInputElement && /^(text|email|tel|url|button|submit)$/.test(el.type) && isVisible(el) ? el.value : '';
}
