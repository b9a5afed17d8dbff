// Shares the browser among agents. A tab is driven by one agent at a time: its
// owner or, if the user shared it, the first to use it.

import { Grants } from './grants.js';
import { ignore, ProtocolError } from './protocol.js';
import { Strip } from './strip.js';

/** @import { Agent } from './agent.js' */
/** @import { Fields } from './protocol.js' */

export class Hub {
  grants = new Grants();
  strip = new Strip();
  /** @type {Map<string, Agent>} by the relay's number for the connection */
  agents = new Map();
  /** @type {Map<number, {agent: Agent, attached: Promise<void>}>} by tab */
  #driven = new Map();
  #changed;

  /** @param {(tabId: number) => void} changed is told when a tab goes on or off */
  constructor(changed) {
    this.#changed = changed;
  }

  async restore() {
    await Promise.all([this.grants.restore(), this.strip.restore()]);
    // The last service worker may have died with the debugger attached.
    await Promise.all(this.grants.all().map(({ tabId }) => chrome.debugger.detach({ tabId }).catch(ignore)));
  }

  /** @param {number} tabId */
  isOn(tabId) {
    const grant = this.grants.get(tabId);
    return grant !== undefined && (!grant.owner || [...this.agents.values()].some((agent) => agent.id === grant.owner));
  }

  /** @param {number} tabId */
  driver(tabId) {
    return this.#driven.get(tabId)?.agent;
  }

  /** @param {Agent} agent */
  reachable(agent) {
    return this.grants.all().filter(({ tabId, owner }) => (owner ?? agent.id) === agent.id && (this.driver(tabId) ?? agent) === agent);
  }

  /**
   * @param {string} client
   * @param {Agent} agent
   */
  join(client, agent) {
    this.agents.set(client, agent);
    for (const { tabId } of this.reachable(agent)) this.#changed(tabId);
  }

  /**
   * Leaving closes nothing, and the agent has its tabs again if it comes back.
   * @param {string} client
   */
  leave(client) {
    const agent = this.agents.get(client);
    if (!agent) return;
    this.agents.delete(client);
    for (const { tabId } of this.reachable(agent)) this.release(tabId);
  }

  /**
   * @param {number} tabId
   * @param {{owner?: string, openerId?: string}} origin
   */
  async switchOn(tabId, origin = {}) {
    const target = (await chrome.debugger.getTargets()).find((candidate) => candidate.tabId === tabId);
    if (!target) throw new ProtocolError('The tab has closed');
    const grant = { tabId, targetId: target.id, ...origin };
    this.grants.add(grant);
    await this.#publish(tabId);
    return grant;
  }

  /** @param {number} tabId */
  switchOff(tabId) {
    if (!this.grants.get(tabId)) return;
    this.grants.remove(tabId);
    this.release(tabId);
  }

  /**
   * Gives an agent the tab that one of its own has opened.
   * @param {number} tabId
   * @param {number} openerId
   */
  async adoptPopup(tabId, openerId) {
    const agent = this.driver(openerId);
    if (!agent) return;
    const grant = { owner: agent.id, openerId: this.grants.get(openerId)?.targetId };
    await Promise.all([this.switchOn(tabId, grant), this.strip.sendBack(tabId, openerId)]);
    await this.strip.group(tabId, agent.group);
  }

  /**
   * Sends a command to a tab, attaching the debugger first if need be.
   * @param {Agent} agent
   * @param {{tabId: number, sessionId?: string}} to
   * @param {string} method
   * @param {Fields} [params]
   * @returns {Promise<Fields | undefined>}
   */
  async command(agent, to, method, params) {
    const { tabId } = to;
    let driven = this.#driven.get(tabId);
    if (!driven && this.reachable(agent).some((grant) => grant.tabId === tabId)) {
      driven = { agent, attached: chrome.debugger.attach({ tabId }, '1.3') };
      driven.attached.catch(() => this.#driven.delete(tabId));
      this.#driven.set(tabId, driven);
      void this.#publish(tabId);
    }
    if (driven?.agent !== agent) throw new ProtocolError('The tab is no longer shared, or another agent has it');
    await driven.attached;
    return chrome.debugger.sendCommand(to, method, params);
  }

  /**
   * Detaches the debugger from a tab, which frees it for whoever may reach it.
   * @param {number} tabId
   */
  release(tabId) {
    if (this.#driven.delete(tabId)) chrome.debugger.detach({ tabId }).catch(ignore);
    void this.#publish(tabId);
  }

  /** @param {number} tabId */
  async #publish(tabId) {
    this.#changed(tabId);
    await Promise.all([...this.agents.values()].map((agent) => agent.targets.sync()));
  }
}
