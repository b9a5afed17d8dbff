// The tab, page or filter that a page marks as the present one with a class, and with no ARIA state.
import { wordSet } from './roles.js';

const MARKED_ROLES = wordSet('link button clickable tab menuitem treeitem row');
const CURRENT_CLASS = /(?:^|[\s_-])(?<!(?:not|non|in|un)[_-])(active|current|selected)(?:\s|$)/i;
const SPOKEN = '[aria-current],[aria-selected],[aria-pressed],[aria-checked],[aria-expanded]';

/**
 * Reports whether el, or the item that it leads, stands out from its like as the chosen one.
 * @param {Element} el
 * @param {string} role
 */
export function looksCurrent(el, role) {
  if (!MARKED_ROLES.has(role)) return false;
  const item = el.parentElement?.localName === 'li' && !el.previousElementSibling ? el.parentElement : null;
  const mark = markOf(el) ?? (item && markOf(item));
  if (!mark || el.matches(SPOKEN) || item?.matches(SPOKEN)) return false;
  const own = item ?? el;
  const peers = [...own.parentElement?.children ?? []].filter((peer) => peer !== own && peer.localName === own.localName);
  const isPlain = (/** @type {Element} */ peer) => !markOf(peer) && !(item && peer.firstElementChild && markOf(peer.firstElementChild));
  // Several can be selected, but several that are active are only enabled.
  return mark === 'selected' ? peers.some(isPlain) : peers.length > 0 && peers.every(isPlain);
}

/** @param {Element} el */
function markOf(el) {
  return CURRENT_CLASS.exec(el.getAttribute('class') ?? '')?.[1].toLowerCase();
}
