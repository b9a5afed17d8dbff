// The tab strip: opening and grouping tabs without disturbing the user.

import { ignore, ProtocolError } from './protocol.js';

/** @typedef {{title: string, color: `${chrome.tabGroups.Color}`}} Group */

export class Strip {
  /** Grouping takes turns, or two new tabs would each make a group. */
  #grouping = Promise.resolve();
  /** @type {Map<number, {now: number, before?: number}>} */
  #frontByWindow = new Map();

  async restore() {
    for (const { id, windowId } of await chrome.tabs.query({ active: true })) {
      if (id !== undefined) this.noteFront(windowId, id);
    }
  }

  /**
   * @param {number} windowId
   * @param {number} tabId
   */
  noteFront(windowId, tabId) {
    const before = this.#frontByWindow.get(windowId)?.now;
    if (before !== tabId) this.#frontByWindow.set(windowId, { now: tabId, before });
  }

  /** Opens a blank tab in the background, and returns its id once it has loaded. */
  async open() {
    const url = 'about:blank';
    const windows = await chrome.windows.getAll({ windowTypes: ['normal'] });
    const tab = windows.length > 0
      ? await chrome.tabs.create({ url, active: false })
      : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
    if (tab?.id === undefined) throw new ProtocolError('The browser opened no tab');
    await loaded(tab.id);
    return tab.id;
  }

  /**
   * @param {number} tabId
   * @param {Group} group
   */
  group(tabId, { title, color }) {
    const join = async () => {
      const { windowId } = await chrome.tabs.get(tabId);
      const existing = (await chrome.tabGroups.query({ windowId, color })).find((group) => group.title === title);
      const place = existing ? { groupId: existing.id } : { createProperties: { windowId } };
      await chrome.tabGroups.update(await chrome.tabs.group({ tabIds: tabId, ...place }), { title, color });
    };
    return (this.#grouping = this.#grouping.then(join).catch(ignore)); // a popup window has no groups
  }

  /**
   * Chrome brings a popup to the front. This undoes that, unless the user was looking at its opener.
   * @param {number} popupId
   * @param {number} openerId
   */
  async sendBack(popupId, openerId) {
    const { active, windowId } = await chrome.tabs.get(popupId);
    const front = this.#frontByWindow.get(windowId);
    const displaced = front?.now === popupId ? front.before : front?.now;
    if (active && displaced !== undefined && displaced !== openerId) await chrome.tabs.update(displaced, { active: true });
  }
}

/** @param {number} tabId */
async function loaded(tabId) {
  let wake = () => {};
  const listener = () => wake();
  chrome.tabs.onUpdated.addListener(listener);
  chrome.tabs.onRemoved.addListener(listener);
  try {
    for (;;) {
      const changed = new Promise((resolve) => (wake = () => resolve(undefined)));
      if ((await chrome.tabs.get(tabId)).status === 'complete') return;
      await changed;
    }
  } finally {
    chrome.tabs.onUpdated.removeListener(listener);
    chrome.tabs.onRemoved.removeListener(listener);
  }
}
