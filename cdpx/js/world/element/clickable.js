// Things with no role that a person could still click or drag.
import { hasWords, isFloating, isTick } from './basics.js';
import { rootOf } from './dom.js';
import { tooltipOrCaption } from './hints.js';
import { elementsIn, textsIn } from '../read/items.js';
import { Listens, listensFor } from './listeners.js';
import { authoredName } from './names.js';
import { wordSet } from './roles.js';

export const INVITING_CURSORS = wordSet('pointer grab grabbing move zoom-in col-resize row-resize ew-resize ns-resize');
const COLLECTIONS = wordSet('html body ul ol dl table tbody thead form');
const PASSIVE_ROLES = wordSet('image heading generic');
/** Longer text is shown as the content of a clickable, not as its name. */
const LONGEST_TEXT_NAME = 120;
/** A listener on more text than this serves something inside it. */
const LONGEST_LISTENING_TEXT = 300;

/** How strongly an element invites a click. */
export const Invitation = { none: 0, listens: 1, shows: 2 };

/**
 * @param {Element} el
 * @param {boolean} newCursor whether an inviting cursor starts at el
 * @param {boolean} attributed whether el has any attribute that matters to the outline
 */
export function invitationOf(el, newCursor, attributed) {
  if (attributed && el.getAttribute('draggable') === 'true') return Invitation.shows;
  const listens = listensFor(el, Listens.press) || isPopupItem(el) || (attributed && /^\d/.test(el.getAttribute('tabindex') ?? ''));
  if ((!newCursor && !listens) || isCollection(el) || isCaption(el) || drawsTick(el)) return Invitation.none;
  // The value of a custom select, which lets clicks through to it.
  if (el.closest('[role=combobox]') && getComputedStyle(el).pointerEvents === 'none') return Invitation.none;
  return newCursor ? Invitation.shows : Invitation.listens;
}

/**
 * Reports whether el is an item of a floating list that takes its items' clicks, or whose widget does.
 * @param {Element} el
 */
function isPopupItem(el) {
  const list = el.localName === 'li' && el.parentElement;
  return !!list && [list, list.parentElement].some((up) => up && up !== document.body && listensFor(up, Listens.press)) && isFloating(list);
}

/**
 * A label that names a control through ARIA is said by that control's name, and is not a second control.
 * @param {Element} el
 */
export function isCaption(el) {
  if (el.localName !== 'label' || !el.id) return false;
  return !!rootOf(el).querySelector(`[aria-labelledby~="${CSS.escape(el.id)}"]:is(input,[role])`)?.checkVisibility();
}

/**
 * Reports whether el is only the face of the transparent checkbox or radio that lies over it.
 * @param {Element} el
 */
function drawsTick(el) {
  const tick = el.previousElementSibling;
  if (!tick || !isTick(tick) || el.textContent?.trim() || getComputedStyle(tick).opacity !== '0') return false;
  const [face, box] = [el.getBoundingClientRect(), tick.getBoundingClientRect()];
  return Math.abs(face.x - box.x) < box.width / 2 && Math.abs(face.y - box.y) < box.height / 2;
}

/**
 * A list that takes its items' clicks is not itself the thing to click.
 * @param {Element} el
 */
function isCollection(el) {
  if (COLLECTIONS.has(el.localName)) return true;
  const first = el.firstElementChild;
  if (!first?.classList.length || el.childElementCount < 3 || el instanceof SVGElement) return false;
  return [...el.children].every((child) => child.localName === first.localName && child.classList[0] === first.classList[0]);
}

/**
 * Returns the name of a clickable with this content, which may be empty, or null
 * if it only wraps the things to click.
 * @param {Element} el
 * @param {number} invitation
 * @param {Item[]} content
 */
export function clickableName(el, invitation, content) {
  const controls = elementsIn(content).filter((node) => !PASSIVE_ROLES.has(node.r ?? ''));
  const texts = textsIn(content);
  const text = texts.join(' ');
  const ownText = text.length > textsIn(controls).join(' ').length;
  if (controls.length && !ownText && el.getAttribute('draggable') !== 'true') return null;
  // A chip with a remove icon is one thing; a panel of real controls is not.
  const isPanel = controls.length > 1 || controls.some((node) => node.r !== 'clickable') || text.length > LONGEST_LISTENING_TEXT;
  if (invitation === Invitation.listens && isPanel) return null;
  if (hasLines(content)) return authoredName(el); // a name would run them together
  const shown = controls.length || text.length > LONGEST_TEXT_NAME ? texts.find((part) => part.length <= LONGEST_TEXT_NAME) : text;
  const own = hasWords(shown) ? shown : tooltipOrCaption(el) || shown?.replace(/\p{Co}/gu, '').trim();
  return authoredName(el) || own || '';
}

/**
 * @param {Item[]} items
 * @returns {boolean}
 */
function hasLines(items) {
  return items.some((item) => (typeof item === 'string' ? item.trim().includes('\n') : hasLines(item.c ?? [])));
}
