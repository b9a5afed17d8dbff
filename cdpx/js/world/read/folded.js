// Content that is one click away, under a label: the other tabs of a tab set, and the answers of an accordion.
import { referenced, rootOf, squeeze } from '../element/dom.js';

/** How far above its tabs a tab set's box may be. */
const TAB_SET_LEVELS = 4;
const ACCORDION_BUTTONS = ':is(h2,h3,h4,h5,h6,dt) [aria-expanded=false], [aria-expanded=false]:has(h2,h3,h4,h5,h6)';
const SITE_MENUS = 'nav,[role=navigation],[role=menubar],[role=menu],dialog,[role=dialog]';

/**
 * Adds to panels each one's label, and null for the tabs that those labels replace.
 * Returns the labels of the tabs whose content is not in the document.
 * @param {ParentNode} scope
 * @param {Map<Element, string | null>} panels
 */
export function foldedPanels(scope, panels) {
  /** @type {string[]} */
  const empty = [];
  for (const tabs of tabSets(scope)) {
    const ordered = panelsInOrder(tabs);
    const found = tabs.map((tab, i) => panelNamedBy(tab) ?? ordered[i]);
    const isReal = tabs[0].role === 'tab' || found.every(Boolean);
    for (const [i, tab] of isReal ? tabs.entries() : []) {
      const [panel, label] = [found[i], squeeze(tab.textContent) || squeeze(tab.ariaLabel)];
      const chosen = tab.ariaSelected === 'true';
      const shared = found.indexOf(panel) !== found.lastIndexOf(panel);
      if (panel && (chosen || !shared) && (panel.textContent?.trim() || panel.checkVisibility())) panels.set(panel, label).set(tab, null);
      else if (!chosen && label && !tab.matches('[href]:not([href^="#"]),:disabled,[aria-disabled=true]')) empty.push(label);
    }
  }
  for (const button of scope.querySelectorAll(ACCORDION_BUTTONS)) {
    const panel = !button.closest(SITE_MENUS) && panelNamedBy(button);
    if (panel && !panel.matches(SITE_MENUS) && !panels.has(panel)) panels.set(panel, '');
  }
  return empty;
}

/**
 * Returns the tabs of each set on show. Without scripts, a tab is the label of a hidden radio button.
 * @param {ParentNode} scope
 */
function tabSets(scope) {
  const tabs = [...scope.querySelectorAll('[role=tablist] [role=tab]')];
  const labels = [...scope.querySelectorAll('input[type=radio] ~ label[for], input[type=radio] ~ * > label[for]')]
    .filter((label) => label instanceof HTMLLabelElement && label.control?.matches('[type=radio]') && !label.closest('form'));
  const sets = [
    ...Map.groupBy(tabs, (tab) => tab.closest('[role=tablist]')).values(),
    ...Map.groupBy(labels, (label) => label.parentElement).values(),
  ];
  return sets.filter((set) => set.length > 1 && !set[0].closest(SITE_MENUS.replace('nav,', '')));
}

/** @param {Element} control */
function panelNamedBy(control) {
  const root = rootOf(control);
  const target = ['data-bs-target', 'data-target', 'href'].map((name) => control.getAttribute(name))
    .find((value) => value?.startsWith('#'));
  const labelled = control.id && root.querySelector(`[role=tabpanel][aria-labelledby~="${CSS.escape(control.id)}"]`);
  const panel = referenced(control, 'aria-controls')[0] ?? (labelled || (target && root.getElementById(target.slice(1))));
  return panel && !panel.contains(control) ? panel : undefined;
}

/**
 * Returns a panel for each tab, going by order alone: after each, or in one box near them. Just one of them is on show.
 * @param {Element[]} tabs
 * @returns {Element[]}
 */
function panelsInOrder(tabs) {
  const candidates = [tabs.flatMap((tab) => tab.nextElementSibling ?? [])];
  for (let box = tabs[0].parentElement, level = 0; box && level < TAB_SET_LEVELS; box = box.parentElement, level++) {
    const after = box.nextElementSibling;
    const peers = [...box.parentElement?.children ?? []];
    candidates.push([...after?.children ?? []], peers.slice(peers.indexOf(box) + 1));
  }
  /** @param {Element[]} boxes */
  const fits = (boxes) => boxes.length === tabs.length && !boxes.some((box) => box.matches('input,label,[role=tab]'))
    && boxes.filter((box) => getComputedStyle(box).display !== 'none').length === 1;
  return candidates.find(fits) ?? [];
}
