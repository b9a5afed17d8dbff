// Where the cards of a list lie in the box that scrolls them, for a list that draws them as it is scrolled.
import { nextFrame } from '../act/activity.js';
import { isRootOrBody, mayScrollDown, pageScroller } from '../element/basics.js';
import { closest, encloses, idOf } from '../element/dom.js';
import { scrollBox, scrollStateOf } from '../act/scroll.js';
import { SLACK_PX, virtualRows } from '../element/scrollers.js';

/**
 * Returns the box, which mirrors scrape.scrollBox and is null if nothing scrolls, and each card's scrape.position.
 * @param {Element[]} cards
 */
export function placeCards(cards) {
  const usual = cards[cards.length >> 1]; // those at either end may be pinned
  const inner = usual && closest(usual, (el) => el !== usual && scrollsCards(el));
  const box = inner ?? pageScroller();
  if (!usual || box.scrollHeight - box.clientHeight <= SLACK_PX || (cards.length === 1 && !inner)) return { box: null, positions: [] };
  const origin = (inner ? box.getBoundingClientRect().top : 0) - box.scrollTop;
  const pinOf = pinFinder(box);
  const positions = cards.map((card) => {
    const { top, left, height } = boundsOfCard(card);
    return { top: top - origin, left, height, pinned: pinOf(card) !== pinOf(usual) || !encloses(box, card) };
  });
  return { box: { id: inner ? idOf(inner) : 0, top: box.scrollTop, virtual: Boolean(inner && virtualRows(inner)) }, positions };
}

/**
 * A box that draws its own scroll bar hides its overflow, and still scrolls by position.
 * @param {Element} el
 */
function scrollsCards(el) {
  const travel = el.scrollHeight - el.clientHeight;
  if (travel <= SLACK_PX || isRootOrBody(el)) return false;
  return mayScrollDown(el) || (travel > el.clientHeight && getComputedStyle(el).overflowY === 'hidden');
}

/**
 * Returns a function that gives the element that holds a card still while box scrolls, if any.
 * @param {Element} box
 */
function pinFinder(box) {
  /** @type {Map<Element, Element | null>} */
  const known = new Map();
  /**
   * @param {Element | null} el
   * @returns {Element | null}
   */
  const pinOf = (el) => {
    if (!el || el === box) return null;
    if (!known.has(el)) known.set(el, /sticky|fixed/.test(getComputedStyle(el).position) ? el : pinOf(el.parentElement));
    return known.get(el) ?? null;
  };
  return pinOf;
}

/**
 * A row with display: contents has no box but its cells'.
 * @param {Element} card
 */
function boundsOfCard(card) {
  if (card.getClientRects().length) return card.getBoundingClientRect();
  const contents = new Range();
  contents.selectNodeContents(card);
  return contents.getBoundingClientRect();
}

/**
 * Scrolls a box to a position, and gives the page a frame to draw what is there.
 * @param {number} id
 * @param {number} top
 */
export async function scrollCards(id, top) {
  if (scrollBox(id, { x: scrollStateOf(id)?.scrollLeft ?? 0, y: top }, true)) await nextFrame();
}
