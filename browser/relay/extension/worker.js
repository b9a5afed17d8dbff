// The service worker: it joins the link, the hub, the toolbar icon and its popup.

import { Agent } from './agent.js';
import { Hub } from './hub.js';
import { Link } from './link.js';
import { Popups } from './popups.js';
import { ignore } from './protocol.js';

/** @import { Order } from './popups.js' */

/** Chrome stops a worker that has called no extension API for 30 seconds. */
const STAY_AWAKE_MS = 20_000;

const hub = new Hub(showTab);
const link = new Link({ receive, changed: onLinkChanged });
const popups = new Popups(hub, linkState);
/** The user has disconnected, and only they can undo that. */
let paused = false;

const ready = (async () => {
  await hub.restore();
  await setPaused(Boolean((await chrome.storage.local.get('paused')).paused));
})();

/**
 * @param {string} kind
 * @param {string} client
 * @param {string} payload
 */
function receive(kind, client, payload) {
  if (kind === 'message') void hub.agents.get(client)?.obey(payload);
  else if (kind === 'close') hub.leave(client);
  else if (kind === 'open') {
    // A new relay numbers its clients afresh, so a late reply must not go to a namesake.
    /** @type {Agent} */
    const agent = new Agent(hub, JSON.parse(payload), (message) => {
      if (hub.agents.get(client) === agent) link.send(client, JSON.stringify(message));
    });
    hub.join(client, agent);
  }
  if (kind !== 'message') popups.refresh();
}

function onLinkChanged() {
  for (const client of hub.agents.keys()) hub.leave(client);
  showLink();
}

/** @param {boolean} value */
async function setPaused(value) {
  paused = value;
  if (paused) {
    link.stop();
    for (const { tabId } of hub.grants.all()) hub.switchOff(tabId);
  } else {
    void link.start();
  }
  showLink();
  await chrome.storage.local.set({ paused });
}

/** @param {Order} order */
async function obey(order) {
  if ('paused' in order) await setPaused(order.paused);
  else if (!order.shared) hub.switchOff(order.tabId);
  else if (!paused && !hub.isOn(order.tabId)) await hub.switchOn(order.tabId);
}

function linkState() {
  if (paused) return 'paused';
  return link.connected ? 'connected' : 'waiting';
}

function showLink() {
  const state = { paused: 'disconnected', connected: 'connected', waiting: 'waiting for skiff --extension' }[linkState()];
  void chrome.action.setBadgeText({ text: paused ? 'off' : '' });
  void chrome.action.setTitle({ title: `skiff: ${state}` });
  popups.refresh();
}

/** @param {number} tabId */
function showTab(tabId) {
  const on = hub.isOn(tabId);
  // Given no text, a tab shows the extension's own again.
  chrome.action.setBadgeText({ tabId, text: on ? 'ON' : undefined }).catch(ignore);
  chrome.action.setBadgeBackgroundColor({ tabId, color: on ? '#188038' : '#5f6368' }).catch(ignore);
  chrome.action.setTitle({ tabId, title: on ? 'skiff: the agent can use this tab' : '' }).catch(ignore);
  popups.refresh();
}

/**
 * Listeners have to be added at once, but an event may be what woke the worker.
 * @template {unknown[]} Arguments
 * @param {(...event: Arguments) => unknown} listener
 * @returns {(...event: Arguments) => void}
 */
function whenReady(listener) {
  return (...event) => void ready.then(() => listener(...event)).catch(ignore);
}

chrome.runtime.onConnect.addListener((port) => {
  popups.add(port);
  port.onMessage.addListener(whenReady(obey));
  void ready.then(() => popups.refresh());
});
chrome.contextMenus.onClicked.addListener(whenReady(() => setPaused(true)));
chrome.tabs.onActivated.addListener(whenReady(({ windowId, tabId }) => hub.strip.noteFront(windowId, tabId)));
chrome.tabs.onRemoved.addListener(whenReady((tabId) => hub.switchOff(tabId)));
// A navigation clears a tab's badge.
chrome.tabs.onUpdated.addListener(whenReady((tabId) => hub.grants.get(tabId) && showTab(tabId)));
// A new tab's openerTabId names the tab in front, whichever opened it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(whenReady(({ tabId, sourceTabId }) => hub.adoptPopup(tabId, sourceTabId)));

chrome.debugger.onEvent.addListener(({ tabId = chrome.tabs.TAB_ID_NONE, sessionId }, method, params) => {
  const grant = hub.grants.get(tabId);
  if (grant) hub.driver(tabId)?.hear(grant, sessionId, method, params ?? {});
});
chrome.debugger.onDetach.addListener(
  whenReady(({ tabId }, reason) => (reason === 'canceled_by_user' ? setPaused(true) : tabId !== undefined && hub.switchOff(tabId))),
);

chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: 'disconnect', title: 'Disconnect all agents', contexts: ['action'] });
});

// The worker stays up to notice a skiff that starts. If Chrome stops it anyway, these wake it.
setInterval(() => paused || chrome.runtime.getPlatformInfo(), STAY_AWAKE_MS);
chrome.runtime.onStartup.addListener(ignore);
chrome.alarms.onAlarm.addListener(ignore);
void chrome.alarms.create('wake', { periodInMinutes: 0.5 });
