// States that a page shows with a class, and with no ARIA.
import { wordSet } from './roles.js';

const MARKED_ROLES = wordSet('link button clickable tab menuitem treeitem row');
const CURRENT_CLASS = /(?:^|[\s_-])(?<!(?:not|non|in|un)[_-])(active|current|selected)(?:\s|$)/i;
const GREYED_CLASS = /(?:^|[\s_-])(?<!(?:not|non)[_-])disabled(?:\s|$)/i;
const SPOKEN = '[aria-current],[aria-selected],[aria-pressed],[aria-checked],[aria-expanded]';

/**
 * Reports whether el, or the item that it leads, stands out from its like as the chosen one.
 * @param {Element} el
 * @param {string} role
 */
export function looksCurrent(el, role) {
  if (!MARKED_ROLES.has(role)) return false;
  const item = itemLedBy(el);
  const mark = markOf(el) ?? (item && markOf(item));
  if (!mark || el.matches(SPOKEN) || item?.matches(SPOKEN)) return false;
  const own = item ?? el;
  const peers = [...own.parentElement?.children ?? []].filter((peer) => peer !== own && peer.localName === own.localName);
  const isPlain = (/** @type {Element} */ peer) => !markOf(peer) && !(item && peer.firstElementChild && markOf(peer.firstElementChild));
  if (role === 'button') return peers.length > 0; // each of a row of toggles may be on
  // Several can be selected, but several that are active are only enabled.
  return mark === 'selected' ? peers.some(isPlain) : peers.length > 0 && peers.every(isPlain);
}

/**
 * Reports whether el is greyed out. One that still invites the pointer may be a switch that is off.
 * @param {Element} el
 * @param {string} role
 */
export function looksDisabled(el, role) {
  const isMarked = (/** @type {Element | null} */ box) => GREYED_CLASS.test(box?.getAttribute('class') ?? '');
  if ((role !== 'link' && role !== 'button') || !(isMarked(el) || isMarked(itemLedBy(el)))) return false;
  const { cursor, pointerEvents } = getComputedStyle(el);
  return pointerEvents === 'none' || cursor === 'not-allowed' || (role === 'link' && cursor === 'default');
}

/** @param {Element} el */
function itemLedBy(el) {
  return el.parentElement?.localName === 'li' && !el.previousElementSibling ? el.parentElement : null;
}

/** @param {Element} el */
function markOf(el) {
  return CURRENT_CLASS.exec(el.getAttribute('class') ?? '')?.[1].toLowerCase();
}
