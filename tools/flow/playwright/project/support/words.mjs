// Steps that aim at some of an element's words.
import { expect } from '@playwright/test';

/** Runs in the page. Returns how many times scope has the words. It selects the nth, or gives its place, if asked. */
function findWords(scope, { text, nth, caret, select }) {
  const { ownerDocument: page } = scope;
  const escaped = text.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('\\s+');
  const letter = '[\\p{LC}\\p{N}_]';
  const edge = `(?:(?<!${letter})|(?!${letter}))`;
  const walker = page.createTreeWalker(scope, 4); // text nodes
  const pieces = [];
  let shown = '';
  for (let node; (node = walker.nextNode()); ) {
    if (!node.parentElement.checkVisibility() || node.parentElement.matches('textarea')) continue;
    const before = node.previousSibling ?? node.parentElement;
    if (before.nodeType === 1 && (before.matches('br') || page.defaultView.getComputedStyle(before).display !== 'inline')) shown += '\n';
    pieces.push({ node, start: shown.length });
    shown += node.data;
  }
  const fields = [scope, ...scope.querySelectorAll('*')].filter((el) => el.selectionStart != null && el.checkVisibility());
  const sources = [{ content: shown }, ...fields.map((field) => ({ field, content: field.value }))];
  const search = (flags) => sources.flatMap(({ field, content }) => [...content.matchAll(new RegExp(edge + escaped + edge, flags))]
    .map(({ 0: found, index }) => ({ field, start: index, end: index + found.length })));
  const matches = search('gu').length ? search('gu') : search('giu');
  if (!matches[nth]) return { count: matches.length };

  const { field, start, end } = matches[nth];
  if (field) {
    field.focus();
    field.setSelectionRange(caret === 'after' ? end : start, caret === 'before' ? start : end);
    return { count: matches.length };
  }
  const [first, last] = [pieces.findLast((piece) => piece.start <= start), pieces.findLast((piece) => piece.start < end)];
  const range = page.createRange();
  range.setStart(first.node, start - first.start);
  range.setEnd(last.node, end - last.start);
  const [words, box] = [range.getClientRects()[0], scope.getBoundingClientRect()];
  if (select) {
    first.node.parentElement.closest('[contenteditable]')?.focus();
    if (caret) range.collapse(caret === 'before');
    page.getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }
  const [x, y] = [words.x + words.width / 2 - box.x - scope.clientLeft, words.y + words.height / 2 - box.y - scope.clientTop];
  return { count: matches.length, position: { x, y } };
}

/** Calls click, dblclick or hover where target shows the words. */
export async function pointAtWords(target, method, text, options) {
  const { position } = await target.evaluate(findWords, { text, nth: 0 });
  await target[method]({ ...options, position });
}

/** Selects words in an element, or in any frame of a page. */
export async function selectWords(target, { text, caret, occurrence = 1 }) {
  await expect.poll(async () => {
    let nth = occurrence - 1;
    for (const scope of target.frames?.().map((frame) => frame.locator(':root')) ?? [target]) {
      nth -= (await scope.evaluate(findWords, { text, nth, caret, select: true })).count;
      if (nth < 0) return true;
    }
    return false;
  }, `the words ${JSON.stringify(text)} show`).toBe(true);
}
