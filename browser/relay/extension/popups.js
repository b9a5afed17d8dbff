// The worker's side of the toolbar's popup, of which each window may have one open.

import { ignore } from './protocol.js';

/** @import { Hub } from './hub.js' */

/**
 * @typedef {{paused: boolean} | {tabId: number, shared: boolean}} Order
 *
 * @typedef {object} SharedTab
 * @property {number} tabId
 * @property {string} title
 * @property {string} url
 * @property {boolean} opened by an agent
 * @property {boolean} driven
 *
 * @typedef {object} Status
 * @property {'connected' | 'waiting' | 'paused'} link
 * @property {number} agents
 * @property {SharedTab[]} tabs
 * @property {Record<number, string>} addresses of all tabs, by id
 */

export class Popups {
  /** @type {Set<chrome.runtime.Port>} */
  #ports = new Set();
  #hub;
  #link;

  /**
   * @param {Hub} hub
   * @param {() => Status['link']} link
   */
  constructor(hub, link) {
    this.#hub = hub;
    this.#link = link;
  }

  /** @param {chrome.runtime.Port} port */
  add(port) {
    this.#ports.add(port);
    port.onDisconnect.addListener(() => this.#ports.delete(port));
  }

  /** Tells each open popup how things stand. */
  refresh() {
    if (this.#ports.size === 0) return;
    this.#status().then((status) => this.#ports.forEach((port) => port.postMessage(status))).catch(ignore);
  }

  /** @returns {Promise<Status>} */
  async #status() {
    const hub = this.#hub;
    /** @type {Status} */
    const status = { link: this.#link(), agents: hub.agents.size, tabs: [], addresses: {} };
    // Unlike chrome.tabs, this gives titles with no further permission.
    for (const { tabId, title, url } of await chrome.debugger.getTargets()) {
      if (tabId === undefined) continue;
      status.addresses[tabId] = url;
      const [opened, driven] = [Boolean(hub.grants.get(tabId)?.owner), Boolean(hub.driver(tabId))];
      if (hub.isOn(tabId)) status.tabs.push({ tabId, title, url, opened, driven });
    }
    status.tabs.sort((a, b) => a.tabId - b.tabId);
    return status;
  }
}
