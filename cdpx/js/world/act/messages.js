// Messages that come and go while an action settles, such as a toast or a button that says "Copied".
import { hasWords, isAnimating } from '../element/basics.js';
import { closest, elementOf } from '../element/dom.js';
import { UNSEEN } from '../read/parts.js';
import { editedText } from '../read/text.js';
import { SEEN } from '../element/visibility.js';
import { Reading } from '../read/walk.js';

/** By now a message has faded in. What is gone sooner was not there to be read. */
const READ_AFTER_MS = 150;
/** A box with more in it than this is content. */
const LONGEST_MESSAGE = 400;
const MESSAGE_ELEMENTS = 40;
/** These bound the work on a page that changes all over. */
const MOST_UNREAD = 40;
const MOST_MESSAGES = 100;
const LIVE = '[role=alert],[role=status],[aria-live]:not([aria-live=off]),output';
const NO_MESSAGE = '[role=listbox],[role=menu],[role=tooltip],[role=grid],[contenteditable],table,script,style';

/** @type {Set<Element>} */
const unread = new Set();
/** The last words that each element showed. @type {Map<Element, string>} */
const messages = new Map();
/** The words that an element showed before its present ones. @type {Map<Element, string>} */
const replaced = new Map();
let readingTimer = 0;

// What goes away at the next key or press was a part of the action, as a calendar or a hint is.
for (const type of ['pointerdown', 'keydown']) {
  addEventListener(type, () => {
    for (const el of messages.keys()) if (!el.matches(LIVE) && !el.parentElement?.closest(LIVE)) messages.delete(el);
  }, { capture: true, passive: true });
}

// A page often says "Saved" for a moment, and then goes on to the next.
globalThis.navigation?.addEventListener('navigate', ({ destination }) => {
  if (messages.size && !destination.sameDocument) skiffParting(JSON.stringify([...messages.values()]));
});

/** @param {MutationRecord[]} records */
export function notePossibleMessages(records) {
  // A message tends to be drawn last.
  for (const record of records.slice(-MOST_UNREAD)) {
    const nodes = record.type === 'childList' ? [...record.addedNodes].slice(-MOST_UNREAD) : [record.target];
    for (const el of nodes.map(elementOf)) if (el) unread.add(el);
  }
  for (const el of unread) if (unread.size > MOST_UNREAD) unread.delete(el);
  if (unread.size) readingTimer ||= setTimeout(readMessages, READ_AFTER_MS);
}

function readMessages() {
  const small = new Set([...unread].filter(mayBeMessage));
  unread.clear();
  for (const el of small) {
    if (closest(el, (up) => up !== el && small.has(up))) continue;
    const text = shownText(el);
    if (text) keepMessage(el, text);
    else if (hasWords(el.textContent) && isAnimating(el)) unread.add(el); // it may be on its way in
  }
  readingTimer = unread.size ? setTimeout(readMessages, READ_AFTER_MS) : 0;
}

/**
 * @param {Element} el
 * @param {string} text
 */
function keepMessage(el, text) {
  const last = messages.get(el);
  if (last && last !== text) replaced.set(el, last);
  if (last || messages.size < MOST_MESSAGES) messages.set(el, text);
}

/** @param {Element} el */
function mayBeMessage(el) {
  if (!el.isConnected || el.getElementsByTagName('*').length > MESSAGE_ELEMENTS) return false;
  return !el.closest(NO_MESSAGE) && !el.querySelector('[role=listbox],[role=menu]');
}

/** @param {Element} el */
function shownText(el) {
  if (!el.checkVisibility(SEEN)) return '';
  const { top } = new Reading(el, 'shown');
  const text = top.flags & UNSEEN ? '' : editedText(top).toWellFormed();
  return text.length <= LONGEST_MESSAGE ? text : '';
}

export function hasMessages() {
  return messages.size > 0;
}

/** Returns, and forgets, the messages that no longer show. Each has a line for each of its blocks. */
export function goneMessages() {
  const gone = [];
  for (const [el, text] of messages) {
    const stays = mayBeMessage(el) ? shownText(el) === text : el.isConnected;
    gone.push(stays ? replaced.get(el) : text);
  }
  forgetMessages();
  return gone.filter(Boolean);
}

export function forgetMessages() {
  clearTimeout(readingTimer);
  readingTimer = 0;
  for (const kept of [unread, messages, replaced]) kept.clear();
}
