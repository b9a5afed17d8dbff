// One agent's view of the browser: the targets in its reach, and its sessions with them.

import { ProtocolError } from './protocol.js';

/** @import { Agent } from './agent.js' */
/** @import { Grant } from './grants.js' */
/** @import { Fields } from './protocol.js' */

/** Clients expect every page to name a context, though there is only the user's. */
export const CONTEXT = 'default';

export class Targets {
  autoAttach = false;
  discover = false;
  /** @type {Map<string, Grant>} a tab's sessions all share its one debugger */
  #sessions = new Map();
  /** @type {Map<string, Grant>} Chrome's own sessions, with frames and workers */
  #children = new Map();
  /** @type {Set<Grant>} */
  #discovered = new Set();
  /** @type {Set<Grant>} */
  #offered = new Set();
  #agent;

  /** @param {Agent} agent */
  constructor(agent) {
    this.#agent = agent;
  }

  /** Returns the tabs in reach, each with its TargetInfo. */
  async list() {
    const live = new Map((await chrome.debugger.getTargets()).map((target) => [target.id, target]));
    return this.#reachable().map((grant) => {
      const { targetId, openerId } = grant;
      const { url = '', title = '', attached = false } = live.get(targetId) ?? {};
      const targetInfo = { targetId, type: 'page', url, title, attached, openerId, canAccessOpener: false, browserContextId: CONTEXT };
      return { grant, targetInfo };
    });
  }

  /** @param {string} targetId */
  async find(targetId) {
    const found = (await this.list()).find(({ grant }) => grant.targetId === targetId);
    if (!found) throw new ProtocolError('No target with given id found');
    return found;
  }

  /** Tells the agent of the tabs that have left its reach, at once, and then of those that came into it. */
  async sync() {
    const reachable = new Set(this.#reachable());
    for (const [sessionId, grant] of this.#sessions) if (!reachable.has(grant)) this.detach(sessionId);
    for (const { targetId } of this.#discovered.difference(reachable)) this.#agent.emit('Target.targetDestroyed', { targetId });
    this.#discovered = this.#discovered.intersection(reachable);
    this.#offered = this.#offered.intersection(reachable);

    for (const { grant, targetInfo } of await this.list()) {
      if (this.discover && !this.#discovered.has(grant)) {
        this.#discovered.add(grant);
        this.#agent.emit('Target.targetCreated', { targetInfo });
      }
      if (this.autoAttach && !this.#offered.has(grant)) {
        this.#offered.add(grant);
        this.attach(grant, targetInfo);
      }
    }
  }

  /**
   * @param {Grant} grant
   * @param {Fields} targetInfo
   */
  attach(grant, targetInfo) {
    const sessionId = crypto.randomUUID();
    this.#sessions.set(sessionId, grant);
    this.#agent.emit('Target.attachedToTarget', { sessionId, targetInfo: { ...targetInfo, attached: true }, waitingForDebugger: false });
    return sessionId;
  }

  /** @param {string} sessionId */
  detach(sessionId) {
    const grant = this.#sessions.get(sessionId);
    if (!grant) throw new ProtocolError('No session with given id');
    this.#sessions.delete(sessionId);
    this.#agent.emit('Target.detachedFromTarget', { sessionId, targetId: grant.targetId });
    if (this.#sessionsOf(grant.tabId).length > 0) return;
    for (const [child, parent] of this.#children) if (parent === grant) this.#children.delete(child);
    const { hub } = this.#agent;
    if (hub.driver(grant.tabId) === this.#agent) hub.release(grant.tabId);
  }

  /**
   * Returns where chrome.debugger is to send a session's commands.
   * @param {string} sessionId
   * @returns {{tabId: number, sessionId?: string}}
   */
  route(sessionId) {
    const tab = this.#sessions.get(sessionId);
    if (tab) return { tabId: tab.tabId };
    const parent = this.#children.get(sessionId);
    if (parent) return { tabId: parent.tabId, sessionId };
    throw new ProtocolError('Session with given id not found.', -32001);
  }

  /**
   * Passes on an event of a tab, or of one of its frames or workers.
   * @param {Grant} grant
   * @param {string | undefined} child
   * @param {string} method
   * @param {Fields} params
   */
  forward(grant, child, method, params) {
    if (method === 'Target.attachedToTarget') this.#children.set(params.sessionId, grant);
    if (method === 'Target.detachedFromTarget') this.#children.delete(params.sessionId);
    for (const sessionId of child ? [child] : this.#sessionsOf(grant.tabId)) this.#agent.emit(method, params, sessionId);
  }

  #reachable() {
    return this.#agent.hub.reachable(this.#agent);
  }

  /** @param {number} tabId */
  #sessionsOf(tabId) {
    return [...this.#sessions].filter(([, grant]) => grant.tabId === tabId).map(([sessionId]) => sessionId);
  }
}
