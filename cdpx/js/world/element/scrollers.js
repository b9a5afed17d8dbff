// Boxes that scroll, and lists that draw only the rows in view.
import { closest } from './dom.js';
import { shareOfRows } from './states.js';

/** Less travel than this is rounding, not content. */
export const SLACK_PX = 2;
/** A list whose rows fill less than this share of its height is taken to be virtual. */
const VIRTUAL_SHARE = 0.6;

/**
 * Returns which ways el can still scroll, or '' if it does not scroll up or down.
 * @param {Element} el
 */
export function scrollRoom(el) {
  const travel = el.scrollHeight - el.clientHeight;
  if (travel <= SLACK_PX) return '';
  // A reversed column, as in a chat, counts from its bottom.
  const reversed = el.scrollTop < 0
    || (el.scrollTop === 0 && el !== document.scrollingElement && getComputedStyle(el).flexDirection === 'column-reverse');
  const top = reversed ? travel + el.scrollTop : el.scrollTop;
  return [top > SLACK_PX && 'up', top < travel - SLACK_PX && 'down'].filter(Boolean).join(',');
}

/**
 * Returns "8/5000" if scroller draws only some of its rows; "8/~5000" if the
 * total is estimated from its height.
 * @param {Element} scroller
 */
export function virtualRows(scroller) {
  const declared = scroller.querySelectorAll('[aria-setsize]');
  if (declared.length) return shareOfRows(declared, declared[0].getAttribute('aria-setsize'));
  if (scroller.closest('[aria-rowcount]') || scroller.scrollHeight < scroller.clientHeight * 3) return undefined;
  let holder = scroller;
  for (let inner; holder.childElementCount < 3 && (inner = fullest(holder)); ) holder = inner;
  if (holder.childElementCount < 3 || holder.childElementCount > 500) return undefined;
  const rows = [...holder.children].filter((row) => row.textContent?.trim()).map((row) => row.getBoundingClientRect());
  const height = Math.max(...rows.map((row) => row.bottom)) - Math.min(...rows.map((row) => row.top));
  if (rows.length < 3 || height < scroller.clientHeight * VIRTUAL_SHARE || height > scroller.scrollHeight * VIRTUAL_SHARE) return undefined;
  return `${rows.length}/~${Math.round(scroller.scrollHeight / (height / rows.length))}`;
}

/**
 * Is virtualRows for a list that declares its size, and has a scroll bar of its own making.
 * @param {Element} list
 */
export function selfScrolledRows(list) {
  const first = list.querySelector('[aria-setsize]');
  /** @param {Element} box */
  const hidesMuch = (box) => box.scrollHeight > box.clientHeight * 2 && getComputedStyle(box).overflowY === 'hidden';
  const box = first && closest(first.parentElement, (up) => up === list.parentElement || hidesMuch(up));
  if (!first || !box || !list.contains(box)) return undefined;
  // In a tree, the size declared is only that of one branch.
  const rows = list.querySelectorAll('[aria-setsize]');
  const estimate = Math.round(box.scrollHeight / (first.clientHeight || box.scrollHeight));
  if (list.role !== 'tree') return shareOfRows(rows, first.getAttribute('aria-setsize'));
  return estimate > rows.length ? `${rows.length}/~${estimate}` : undefined;
}

/** @param {Element} el */
function fullest(el) {
  const size = (/** @type {Element} */ child) => child.textContent?.length ?? 0;
  return [...el.querySelectorAll(':scope > *')].sort((a, b) => size(b) - size(a))[0];
}
