// What a person sees of the browser, and does with it. This runs in the extension's worker.
/* global chrome */

async function tabAt(url) {
  const target = (await chrome.debugger.getTargets()).find((candidate) => candidate.url === url);
  return target && chrome.tabs.get(target.tabId);
}

export async function look(url) {
  const tab = await tabAt(url);
  if (!tab) return 'missing';
  const group = tab.groupId < 0 ? {} : await chrome.tabGroups.get(tab.groupId);
  const badge = await chrome.action.getBadgeText({ tabId: tab.id });
  return [tab.active ? 'front' : 'back', group.title, group.color, badge].filter(Boolean).join(' ');
}

export async function clickIcon(url) {
  await chrome.tabs.update((await tabAt(url)).id, { active: true });
  await chrome.action.openPopup();
}

export function clickMenu(menuItemId) {
  chrome.contextMenus.onClicked.dispatch({ menuItemId, editable: false });
}
