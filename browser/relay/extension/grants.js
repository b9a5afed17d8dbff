// Which tabs are in an agent's reach. The record outlives the service worker
// and the relay, but not the browser.

/**
 * @typedef {object} Grant
 * @property {number} tabId
 * @property {string} targetId
 * @property {string} [owner] the agent that opened the tab; none if the user shared it
 * @property {string} [openerId]
 */

export class Grants {
  /** @type {Map<number, Grant>} */
  #byTab = new Map();

  async restore() {
    const { grants = [] } = /** @type {{grants?: Grant[]}} */ (await chrome.storage.session.get('grants'));
    for (const grant of grants) this.#byTab.set(grant.tabId, grant);
  }

  all() {
    return [...this.#byTab.values()];
  }

  /** @param {number} tabId */
  get(tabId) {
    return this.#byTab.get(tabId);
  }

  /** @param {Grant} grant */
  add(grant) {
    this.#byTab.set(grant.tabId, grant);
    this.#save();
  }

  /** @param {number} tabId */
  remove(tabId) {
    if (this.#byTab.delete(tabId)) this.#save();
  }

  #save() {
    void chrome.storage.session.set({ grants: this.all() });
  }
}
