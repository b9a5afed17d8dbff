// What sticks out of what.
import { isFloating, isInline, isRootOrBody, pageScroller } from '../world/element/basics.js';
import { childrenOf, closest, parentOf } from '../world/element/dom.js';
import { causeIn, pixelsText } from './causes.js';

/** @typedef {import('./causes.js').Cause} Cause */

const WIDENING = ['width', 'min-width', 'flex', 'white-space', 'margin-left', 'margin-right', 'left', 'right', 'box-sizing'];
const MOST_CULPRITS = 3;

/**
 * Returns how el sticks out of its parent, and how its content sticks out of it.
 * @param {Element} el
 * @returns {Cause[]}
 */
export function whyOverflowing(el) {
  const page = pageScroller();
  const sideways = page.scrollWidth > page.clientWidth;
  const scrolls = `the page overflows sideways: it is ${page.scrollWidth} wide in a viewport of ${page.clientWidth}`;
  if (isRootOrBody(el)) return sideways ? [causeIn(scrolls, el), ...widest(document.documentElement, 0, page.clientWidth)] : [];
  const causes = [...overflowOf(el), ...overflowWithin(el)];
  const beyondPage = el.getBoundingClientRect().left + Math.max(el.scrollWidth, el.clientWidth) + page.scrollLeft > page.clientWidth + 1;
  return causes.length && sideways && beyondPage ? [...causes, causeIn(scrolls, el)] : causes;
}

/** @param {Element} el */
function overflowOf(el) {
  const parent = closest(parentOf(el), (up) => !isInline(getComputedStyle(up).display));
  if (!parent || isFloating(el)) return [];
  const [box, edges] = [el.getBoundingClientRect(), parent.getBoundingClientRect()];
  const { overflowX, overflowY } = getComputedStyle(parent);
  const across = Math.max(box.right - edges.right, edges.left - box.left);
  const down = box.bottom - edges.bottom;
  const causes = [];
  if (across > 1 && !/auto|scroll/.test(overflowX)) {
    causes.push(causeIn(`overflows %, which is ${pixelsText(edges.width)} wide, by ${pixelsText(across)}`, parent, 'width', 'max-width'));
    causes.push(causeIn(`% is ${pixelsText(box.width)} wide`, el, ...WIDENING));
  }
  if (down > 1 && overflowY === 'visible' && !isRootOrBody(parent) && !isInline(getComputedStyle(el).display)) {
    causes.push(causeIn(`overflows %, which is ${pixelsText(edges.height)} high, by ${pixelsText(down)}`, parent, 'height', 'max-height'));
  }
  return causes;
}

/** @param {Element} el */
function overflowWithin(el) {
  const { overflowX, overflowY, fontSize } = getComputedStyle(el);
  /** @param {string} overflow */
  const fate = (overflow) => ({ visible: 'spills out', hidden: 'is cut off', clip: 'is cut off' })[overflow] ?? 'scrolls';
  const causes = [];
  if (el.scrollWidth > el.clientWidth + 1) {
    const text = `content overflows %: ${el.scrollWidth} wide in ${el.clientWidth}, and ${fate(overflowX)}`;
    const left = el.getBoundingClientRect().left + el.clientLeft + pageScroller().scrollLeft - el.scrollLeft;
    causes.push(causeIn(text, el, 'width', 'max-width', 'overflow-x', 'white-space'), ...widest(el, left, left + el.clientWidth));
  }
  // Letters reach a little beyond a tight line.
  if (el.scrollHeight > el.clientHeight + parseFloat(fontSize) / 2) {
    const text = `content overflows %: ${el.scrollHeight} high in ${el.clientHeight}, and ${fate(overflowY)}`;
    causes.push(causeIn(text, el, 'height', 'max-height', 'overflow-y', '-webkit-line-clamp'));
  }
  return causes;
}

/**
 * Returns the outermost elements in scope that reach beyond two edges of the unscrolled page, the farthest first.
 * @param {Element} scope
 * @param {number} left
 * @param {number} right
 */
function widest(scope, left, right) {
  const { scrollLeft } = pageScroller();
  const rtl = getComputedStyle(scope).direction === 'rtl';
  const found = [];
  for (const waiting = [...childrenOf(scope)]; waiting.length; ) {
    const el = waiting.pop();
    if (!(el instanceof Element)) continue;
    const { position, overflowX, display } = getComputedStyle(el);
    if (position === 'fixed' || display === 'none') continue;
    const box = el.getBoundingClientRect();
    const beyond = rtl ? left - box.left - scrollLeft : box.right + scrollLeft - right;
    if (beyond > 1) {
      found.push({ el, beyond, text: `% is ${pixelsText(box.width)} wide, and sticks out by ${pixelsText(beyond)}` });
    } else if (overflowX === 'visible' || el === document.body) {
      const spilled = beyond + el.scrollWidth - el.clientWidth;
      const text = `the text of % sticks out by ${pixelsText(spilled)}`;
      if (spilled > 1 && !el.childElementCount) found.push({ el, beyond: spilled, text });
      for (const child of childrenOf(el)) waiting.push(child);
    }
  }
  return found.sort((a, b) => b.beyond - a.beyond).slice(0, MOST_CULPRITS).map(({ el, text }) => causeIn(text, el, ...WIDENING));
}
