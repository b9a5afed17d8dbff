// The toolbar's popup. It shows what the worker tells it, and passes on the user's orders. popups.js is the other half.

/** @import { Order, SharedTab, Status } from './popups.js' */

/** Chrome keeps extensions out of its own pages. */
const SHAREABLE = /^(https?|file|about):/;

const find = (/** @type {string} */ selector, /** @type {ParentNode} */ within = document) =>
  /** @type {HTMLElement} */ (within.querySelector(selector));

const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
const worker = chrome.runtime.connect();
let listed = '';

/** @param {Order} order */
function send(order) {
  worker.postMessage(order);
}

/** @param {Status} status */
function describeLink({ link, agents }) {
  if (link === 'paused') return ['Disconnected', 'No agent can use this browser until you connect again.'];
  if (link === 'waiting') return ['Waiting for skiff', 'This connects once skiff --extension needs the browser.'];
  if (agents === 0) return ['Connected', 'No agent is using this browser now.'];
  return ['Connected', `${agents === 1 ? 'One agent' : `${agents} agents`} can open tabs here, signed in as you, and use those below.`];
}

/** @param {Status} status */
function showButtons({ link, tabs, addresses }) {
  const share = /** @type {HTMLButtonElement} */ (find('#share'));
  const tabId = front?.id ?? chrome.tabs.TAB_ID_NONE;
  const shared = tabs.some((tab) => tab.tabId === tabId);
  share.hidden = link === 'paused';
  share.disabled = !shared && !SHAREABLE.test(addresses[tabId] ?? '');
  share.textContent = shared ? 'Stop sharing this tab' : 'Share this tab';
  if (share.disabled) share.textContent = 'This page cannot be shared';
  share.className = shared ? '' : 'primary';
  share.onclick = () => send({ tabId, shared: !shared });

  const connection = find('#connection');
  connection.textContent = link === 'paused' ? 'Connect' : 'Disconnect all agents';
  connection.className = link === 'paused' ? 'primary' : 'danger';
  connection.onclick = () => send({ paused: link !== 'paused' });
}

/** @param {SharedTab} tab */
function makeRow({ tabId, title, url, opened, driven }) {
  const row = /** @type {HTMLTemplateElement} */ (find('#tab')).content.cloneNode(true);
  const inRow = (/** @type {string} */ selector) => find(selector, /** @type {DocumentFragment} */ (row));
  const site = URL.canParse(url) ? new URL(url).host : '';
  const use = driven ? 'In use' : 'Not in use';
  inRow('b').textContent = title || url;
  inRow('small').textContent = [opened ? 'Opened by an agent' : use, site].filter(Boolean).join(' · ');
  inRow('button').ariaLabel = `Stop sharing ${title || url}`;
  inRow('button').onclick = () => send({ tabId, shared: false });
  return row;
}

/** @param {SharedTab[]} tabs */
function showTabs(tabs) {
  const listing = JSON.stringify(tabs);
  if (listing === listed) return; // a new button would lose a click in progress
  listed = listing;
  const list = find('#tabs');
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...tabs.map(makeRow));
  list.hidden = tabs.length === 0;
  find('#none').hidden = tabs.length > 0;
  if (hadFocus) (list.querySelector('button') ?? find('#share')).focus();
}

worker.onMessage.addListener((/** @type {Status} */ status) => {
  const [state, summary] = describeLink(status);
  find('#status').className = status.link;
  for (const [selector, text] of [['#status', state], ['#summary', summary]]) {
    if (find(selector).textContent !== text) find(selector).textContent = text; // a screen reader would say it again
  }
  showButtons(status);
  showTabs(status.tabs);
});
// Chrome has stopped the worker, which a new connection wakes.
worker.onDisconnect.addListener(() => location.reload());
