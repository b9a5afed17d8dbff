// Rules for what must hold, or be held by, what.
import { referenced, rootOf } from '../world/element/dom.js';
import { NEEDED_CHILDREN, NEEDED_PARENT } from './aria.js';

/** @import { Rule, Subject, Survey } from './subjects.js' */

/**
 * @param {Subject} subject
 * @returns {Subject[]}
 */
function ownedBy({ el, children, survey }) {
  const adopted = referenced(el, 'aria-owns').flatMap((other) => survey.byElement.get(other) ?? []);
  return [...children, ...adopted].filter((child) => !child.unspoken);
}

/**
 * Returns the children that a screen reader finds in a container, through wrappers and groups.
 * @param {Subject} container
 * @param {Set<string>} allowed
 */
function membersOf(container, allowed) {
  const reached = new Set(ownedBy(container));
  const members = [];
  for (const child of reached) {
    const isWrapper = (!child.role || child.role === 'none') && !child.noticed && !child.hasUnreadableRole;
    if (isWrapper || (/group$/.test(child.role) && allowed.has(child.role))) ownedBy(child).forEach((inner) => reached.add(inner));
    else if (child.spoken) members.push(child);
  }
  return members;
}

/** @param {Subject} subject */
function wrongChildren(subject) {
  const allowed = NEEDED_CHILDREN.get(subject.declared);
  if (!allowed || subject.aria.get('busy') === 'true') return false;
  const members = membersOf(subject, allowed);
  const stranger = members.find((member) => !allowed.has(member.role) && !member.hasUnreadableRole);
  const [usual] = allowed;
  if (stranger) return `holds ${stranger}, where the role ${subject.declared} takes ${usual}`;
  // An empty list may be waiting for its items.
  return members.length === 0 && (subject.declared === 'row' || subject.holdsText()) && `holds no ${usual}`;
}

/**
 * @param {Survey} survey
 * @returns {Map<Element, Subject>}
 */
function ariaOwners({ subjects }) {
  return new Map(subjects.flatMap((owner) => referenced(owner.el, 'aria-owns').map((owned) => [owned, owner])));
}

/** @param {Subject} subject */
function wrongParent(subject) {
  const allowed = NEEDED_PARENT.get(subject.declared);
  if (!allowed) return false;
  /** @param {Subject} up */
  const counts = (up) => up.hasUnreadableRole || (up.role && up.role !== 'none' && !(up.role === 'group' && allowed.has('group')));
  const owners = subject.survey.once(ariaOwners);
  const adopted = subject.closest((up) => owners.has(up.el));
  const parents = [subject.parent, adopted && owners.get(adopted.el)].map((start) => start?.closest(counts));
  const [usual] = allowed;
  return !parents.some((parent) => parent && (allowed.has(parent.role) || parent.hasUnreadableRole)) && `is not directly in a ${usual}`;
}

/** @param {Subject} subject */
function strangerInList({ tag, declared, children, texts }) {
  if ((tag !== 'ul' && tag !== 'ol') || declared) return false;
  /** @param {Subject} child */
  const isItem = (child) => (child.declared ? child.declared === 'listitem' : child.tag === 'li' || child.hasUnreadableRole);
  const stranger = texts.length ? 'bare text' : children.find((child) => child.spoken && !isItem(child));
  return stranger && `holds ${stranger}, where only <li> belongs`;
}

/** @param {Subject} subject */
function itemOutsideList({ tag, declared, parent }) {
  if (tag !== 'li' || declared || !parent || parent.hasUnreadableRole) return false;
  const isList = parent.declared ? /^(list|none)$/.test(parent.declared) : /^(ul|ol|menu)$/.test(parent.tag);
  return !isList && `is in ${parent}, which is no list`;
}

/** @param {Subject} subject */
function brokenDefinitions({ tag, declared, children, texts }) {
  if (tag !== 'dl' || declared) return false;
  const parts = children.flatMap((child) => (child.tag === 'div' && !child.declared ? child.children : [child]))
    .filter((part) => part.spoken);
  const stranger = texts.length ? 'bare text' : parts.find((part) => !/^(term|definition)$/.test(part.role));
  if (stranger) return `holds ${stranger}, where only <dt> and <dd> belong`;
  const tags = children.map((child) => child.tag);
  return tags.includes('dt') && !tags.includes('dd', tags.indexOf('dt')) && 'has a <dt> with no <dd>';
}

/** @param {Subject} subject */
function definitionOutsideList({ tag, declared, parent }) {
  if ((tag !== 'dt' && tag !== 'dd') || declared) return false;
  const list = parent?.tag === 'div' && /^(none)?$/.test(parent.declared) ? parent.parent : parent;
  return !(list?.tag === 'dl' && /^(list|none)?$/.test(list.declared)) && 'is not in a <dl>';
}

/** @param {Subject} subject */
function wrongHeaders({ el, tag, role }) {
  if (tag !== 'table' || !/^(table|grid|treegrid)$/.test(role)) return false;
  const namesNoHeader = (/** @type {Element} */ cell) => (cell.getAttribute('headers')?.match(/\S+/g) ?? []).some((id) => {
    const header = rootOf(el).getElementById(id);
    return !header || header === cell || header.closest('table') !== el;
  });
  return [...el.querySelectorAll(':scope > * > tr > [headers]')].some(namesNoHeader) && 'has a cell whose headers name no other cell of it';
}

/** @param {Survey} survey */
function headingJumps({ subjects }) {
  /** @type {Map<Subject, string>} */
  const jumps = new Map();
  let last = Infinity;
  for (const heading of subjects.filter(({ role, spoken }) => role === 'heading' && spoken)) {
    const level = Number(heading.aria.get('level')) || Number(heading.tag[1]) || 2;
    if (level > last + 1) jumps.set(heading, `is a heading of level ${level} after one of level ${last}`);
    last = level;
  }
  return jumps;
}

/** @type {Rule[]} */
export const STRUCTURE_RULES = [
  { id: 'aria-required-children', impact: 'critical', check: wrongChildren },
  { id: 'aria-required-parent', impact: 'critical', check: wrongParent },
  { id: 'list', impact: 'serious', check: strangerInList },
  { id: 'listitem', impact: 'serious', check: itemOutsideList },
  { id: 'definition-list', impact: 'serious', check: brokenDefinitions },
  { id: 'dlitem', impact: 'serious', check: definitionOutsideList },
  { id: 'td-headers-attr', impact: 'serious', check: wrongHeaders },
  { id: 'heading-order', impact: 'moderate', check: (subject) => subject.survey.once(headingJumps).get(subject) },
];
