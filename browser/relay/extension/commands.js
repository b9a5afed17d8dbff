// What the extension answers itself, passes on to a tab, or refuses.

import { unsupported } from './protocol.js';
import { CONTEXT } from './targets.js';

/** @import { Agent } from './agent.js' */
/** @import { Fields } from './protocol.js' */

const ORDINARY_SCHEMES = ['http:', 'https:', 'about:', 'blob:', 'data:', 'file:'];

/** Domains and commands that reach beyond the tab which they are sent to. */
const BEYOND_THE_TAB = [
  /^(Browser|CacheStorage|Extensions|ServiceWorker|Storage|SystemInfo|Target|Tracing)\./,
  /^Network\.(getAllCookies|clearBrowserCookies|clearBrowserCache)$/,
  /^Page\.(getCookies|deleteCookie|setDownloadBehavior)$/,
];

/**
 * Answers a command to the browser as a whole, for which chrome.debugger has no session.
 * @param {Agent} agent
 * @param {string} method
 * @param {Fields} params
 * @returns {Promise<Fields | void>}
 */
export async function toBrowser(agent, method, params) {
  const { targets, cookies } = agent;
  if ((params.browserContextId ?? CONTEXT) !== CONTEXT) throw unsupported('Another browser context');
  switch (method) {
    case 'Browser.getVersion':
      return version();
    case 'Browser.setDownloadBehavior':
      // Downloads go where the user's always do. Playwright cannot connect if it is told so.
      if (params.behavior === 'deny') throw unsupported('Denying downloads');
      agent.wantsDownloads = Boolean(params.eventsEnabled);
      return;
    case 'Storage.getCookies':
      return cookies.read();
    case 'Storage.setCookies':
      return cookies.write(params.cookies);
    case 'Target.setAutoAttach':
      targets.autoAttach = Boolean(params.autoAttach);
      return targets.sync();
    case 'Target.setDiscoverTargets':
      targets.discover = Boolean(params.discover);
      return targets.sync();
    case 'Target.getBrowserContexts':
      return { browserContextIds: [] };
    case 'Target.getTargets':
      return { targetInfos: (await targets.list()).map(({ targetInfo }) => targetInfo) };
    case 'Target.getTargetInfo':
      if (params.targetId) return { targetInfo: (await targets.find(params.targetId)).targetInfo };
      return { targetInfo: { targetId: 'browser', type: 'browser', title: '', url: '', attached: true, canAccessOpener: false } };
    case 'Target.createTarget':
      return createTarget(agent, params);
    case 'Target.attachToTarget': {
      if (!params.flatten) throw unsupported('A session that is not flat');
      const { grant, targetInfo } = await targets.find(params.targetId);
      return { sessionId: targets.attach(grant, targetInfo) };
    }
    case 'Target.detachFromTarget':
      return targets.detach(params.sessionId);
    case 'Target.activateTarget':
      // The user's tab stays in front. Page.bringToFront is for when they are needed.
      await targets.find(params.targetId);
      return;
    case 'Target.closeTarget':
      return closeTarget(agent, params.targetId);
    case 'Skiff.setGroup':
      return agent.regroup({ title: params.title, color: params.color });
    default:
      throw unsupported(method);
  }
}

/**
 * Passes a command to a tab, frame or worker. Those with nothing to check do not wait, and so keep their order.
 * @param {Agent} agent
 * @param {string} sessionId
 * @param {string} method
 * @param {Fields} params
 * @returns {Promise<Fields | void>}
 */
export async function toSession(agent, sessionId, method, params) {
  const to = agent.targets.route(sessionId);
  switch (method) {
    case 'Runtime.runIfWaitingForDebugger':
      if (!to.sessionId) return; // a tab never waits, and this is no claim on it
      break;
    case 'Target.setAutoAttach':
      break;
    case 'Target.detachFromTarget':
      if (agent.targets.route(params.sessionId).tabId !== to.tabId) throw unsupported('Detaching another tab');
      break;
    case 'Target.getTargetInfo':
      if (params.targetId) return toBrowser(agent, method, params);
      break;
    case 'Page.navigate':
      // A page of this extension's own would have its power over every tab.
      if (URL.canParse(params.url) && !ORDINARY_SCHEMES.includes(new URL(params.url).protocol)) throw unsupported('That kind of address');
      break;
    case 'Page.captureScreenshot':
      if (!to.sessionId) return agent.camera.photograph(to.tabId, params);
      break;
    case 'Page.startScreencast':
      agent.camera.filmed.add(to.tabId);
      break;
    case 'Page.stopScreencast':
      agent.camera.filmed.delete(to.tabId);
      break;
    case 'Network.getCookies':
      await agent.cookies.check((params.urls ?? []).map((/** @type {string} */ url) => ({ url })));
      break;
    case 'Network.setCookies':
      await agent.cookies.check(params.cookies);
      break;
    case 'Network.setCookie':
    case 'Network.deleteCookies':
      await agent.cookies.check([params]);
      break;
    default:
      if (BEYOND_THE_TAB.some((pattern) => pattern.test(method))) throw unsupported(method);
  }
  return agent.hub.command(agent, to, method, params);
}

function version() {
  const { userAgent } = navigator;
  const product = /\w*Chrome\/[\d.]+/.exec(userAgent)?.[0] ?? 'Chrome';
  return { protocolVersion: '1.3', product, revision: '', userAgent, jsVersion: '' };
}

/**
 * @param {Agent} agent
 * @param {Fields} params
 */
async function createTarget(agent, { url, hidden }) {
  if (hidden) throw unsupported('A hidden tab');
  const blank = !url || url === 'about:blank';
  if (!blank && !/^https?:/i.test(url)) throw unsupported('A new tab at an address other than http or https');
  const { hub } = agent;
  const tabId = await hub.strip.open();
  await hub.strip.group(tabId, agent.group);
  const { targetId } = await hub.switchOn(tabId, { owner: agent.id });
  if (!blank) await chrome.tabs.update(tabId, { url });
  return { targetId };
}

/**
 * @param {Agent} agent
 * @param {string} targetId
 */
async function closeTarget(agent, targetId) {
  const { tabId } = (await agent.targets.find(targetId)).grant;
  // Unlike chrome.tabs.remove, this gives the page no chance to object.
  await agent.hub.command(agent, { tabId }, 'Target.closeTarget', { targetId }).catch(async () => {
    if (agent.hub.grants.get(tabId)) await chrome.tabs.remove(tabId);
  });
  return { success: true };
}
