// Screenshots of background tabs. Chrome may draw no frame for such a tab, and
// so never answer, unless it is being filmed.

import { ignore } from './protocol.js';

/** @import { Agent } from './agent.js' */
/** @import { Fields } from './protocol.js' */

export class Camera {
  /** @type {Set<number>} the tabs that the agent itself is filming */
  filmed = new Set();
  /** @type {Map<number, number>} how many screenshots are under way, by tab */
  #pending = new Map();
  #agent;

  /** @param {Agent} agent */
  constructor(agent) {
    this.#agent = agent;
  }

  /**
   * @param {number} tabId
   * @param {Fields} params
   */
  async photograph(tabId, params) {
    const send = (/** @type {string} */ method, fields = {}) => this.#agent.hub.command(this.#agent, { tabId }, method, fields);
    const first = this.#count(tabId, +1) === 1;
    if (first && !this.filmed.has(tabId)) send('Page.startScreencast', { maxWidth: 16, maxHeight: 16 }).catch(ignore);
    try {
      return await send('Page.captureScreenshot', params);
    } finally {
      if (this.#count(tabId, -1) === 0 && !this.filmed.has(tabId)) send('Page.stopScreencast').catch(ignore);
    }
  }

  /**
   * @param {number} tabId
   * @param {number} change
   */
  #count(tabId, change) {
    const count = (this.#pending.get(tabId) ?? 0) + change;
    if (count > 0) this.#pending.set(tabId, count);
    else this.#pending.delete(tabId);
    return count;
  }
}
