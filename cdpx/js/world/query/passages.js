// The text on show, block by block, for judging whether a page rendered properly.
import { MARK, UNSEEN } from '../read/parts.js';
import { currentReading } from '../read/read.js';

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
   * @param {Part} part
   * @param {string} around the kind of the text around it
   */
  const visit = ({ el, tag, block, flags, children }, around) => {
    const kind = around === 'preformatted' ? around : passageKind(el) || around;
    const entered = flags & UNSEEN ? '' : enteredText(el);
    if (entered || block) endPassage();
    if (entered) passages.push({ text: entered, kind: 'field' });
    // The space keeps the texts of neighbouring elements from reading as one word.
    open.text += tag === 'br' ? '\n' : ' ';
    for (const child of tag === MARK || el.matches(SAMPLE_MARKUP) ? [] : children) {
      if (typeof child !== 'string') {
        visit(child, kind);
        continue;
      }
      if (child.trim()) open.kind = open.text.trim() && open.kind !== kind ? 'text' : kind;
      open.text += child;
    }
    open.text += ' ';
    if (block) endPassage();
  };
  visit(currentReading().top, 'text');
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
  if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label;
  return el instanceof HTMLInputElement && /^(text|email|tel|url|button|submit)$/.test(el.type) ? el.value : '';
}
