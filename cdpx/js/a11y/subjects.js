// The elements that an audit judges. The outline leaves out what only a screen reader meets, so this keeps every displayed one.
import { childrenOf } from '../world/element/dom.js';
import { hasInternals } from '../world/element/hosts.js';
import { declaredRole, GLOBAL_ATTRIBUTES, impliedRole } from './aria.js';

/**
 * A check returns what is wrong with a subject, as the end of a sentence that begins with the element.
 * @typedef {object} Rule
 * @property {string} id
 * @property {'critical' | 'serious' | 'moderate' | 'minor'} impact
 * @property {(subject: Subject) => string | false | null | undefined} check
 * @property {string} [blames] for a rule about the whole page, a selector for the element at fault
 * @property {boolean} [blamesRole] whether another role than the one that a script reads would put the subject right
 * @property {boolean} [unspokenToo] whether it also judges what aria-hidden keeps from screen readers
 */

const TAKES_FOCUS = `a[href],area[href],button,input:not([type=hidden]),select,textarea,details>summary:first-of-type,
  [contenteditable]:not([contenteditable=false])`;

/** Rules ask the same things again and again: each element is asked about by all that are in it. */
class Memo {
  /** @type {Map<Function, unknown> | undefined} */ #kept;

  /**
   * Returns what work makes of this, and works it out only once.
   * @template T
   * @param {(self: this) => T} work
   */
  once(work) {
    if (!(this.#kept ??= new Map()).has(work)) this.#kept.set(work, work(this));
    return /** @type {T} */ (this.#kept.get(work));
  }
}

/** One document, and what its subjects share. */
export class Survey extends Memo {
  /** In the order of the flat tree. @type {Subject[]} */
  subjects = [];
  /** @type {Map<Element, Subject>} */
  byElement = new Map();
  modal = [...document.querySelectorAll('dialog:modal')].at(-1);

  /** @param {Colour | null} canvas the colour behind the document, if that is known */
  constructor(canvas) {
    super();
    this.canvas = canvas;
    /** @type {[Node, Subject | null][]} */
    const waiting = [[document.documentElement, null]];
    for (let next; (next = waiting.pop()); ) {
      const [node, parent] = next;
      if (node instanceof Text && node.data.trim()) parent?.texts.push(node);
      if (!(node instanceof Element) || !hasBox(node)) continue;
      const holder = node instanceof HTMLSlotElement ? parent : this.#add(node, parent);
      const children = node.matches('details:not([open])') ? node.querySelectorAll(':scope > summary') : childrenOf(node);
      for (const child of [...children].reverse()) waiting.push([child, holder]);
    }
  }

  /**
   * @param {Element} el
   * @param {Subject | null} parent
   */
  #add(el, parent) {
    const subject = new Subject(el, parent, this);
    parent?.children.push(subject);
    this.subjects.push(subject);
    this.byElement.set(el, subject);
    return subject;
  }
}

/** @param {Element} el */
function hasBox(el) {
  if (el instanceof HTMLAreaElement || el.checkVisibility()) return true;
  return getComputedStyle(el).display === 'contents';
}

export class Subject extends Memo {
  /** @type {Subject[]} */
  children = [];
  /** Its own text, less what is only space. @type {Text[]} */
  texts = [];
  /** Whether it takes no input, by the attribute or behind a modal dialog. */
  inert = false;
  /** Whether aria-hidden keeps it from screen readers. */
  unspoken = false;

  /**
   * @param {Element} el
   * @param {Subject | null} parent
   * @param {Survey} survey
   */
  constructor(el, parent, survey) {
    super();
    this.el = el;
    this.parent = parent;
    this.survey = survey;
    this.tag = el.localName;
    this.style = getComputedStyle(el);
    /** Its ARIA attributes, without the prefix. */
    this.aria = new Map(el.getAttributeNames().filter((name) => name.startsWith('aria-'))
      .map((name) => [name.slice('aria-'.length), el.getAttribute(name)?.trim() ?? '']));
    this.inert = el !== survey.modal && (el.hasAttribute('inert') || (parent ? parent.inert : !!survey.modal));
    this.unspoken = this.aria.get('hidden') === 'true' || !!parent?.unspoken;
    this.usable = !this.inert && this.style.visibility === 'visible';
    this.spoken = this.usable && !this.unspoken;
    const tabindex = parseInt(el.getAttribute('tabindex') ?? '');
    this.focusable = this.usable && !el.matches(':disabled') && (!Number.isNaN(tabindex) || el.matches(TAKES_FOCUS));
    this.tabbable = this.focusable && !(tabindex < 0);
    /** Whether a screen reader stops at it even if it has no role. */
    this.noticed = this.focusable || this.aria.keys().some((name) => GLOBAL_ATTRIBUTES.has(name));
    this.declared = declaredRole(el);
    const implied = impliedRole(el);
    const role = this.declared || (implied && parent?.takesRoleFrom(el) ? 'none' : implied);
    /** @type {string} */
    this.role = role === 'none' && this.noticed ? implied.replace('none', 'img') : role;
  }

  /**
   * A list or table with the role none takes the roles of its own parts with it.
   * @param {Element} child
   */
  takesRoleFrom(child) {
    return this.role === 'none' && child.matches(':is(ul,ol,menu)>li, dl>:is(dt,dd), thead, tbody, tfoot, tr, td, th');
  }

  /** A custom element may have a role and states that no script can read. */
  get hasUnreadableRole() {
    return this.tag.includes('-') && !this.declared && hasInternals(this.tag);
  }

  /**
   * Returns the first subject below this one that passes test.
   * @param {(subject: Subject) => unknown} test
   */
  find(test) {
    const waiting = this.children.toReversed();
    for (let next; (next = waiting.pop()); ) {
      if (test(next)) return next;
      for (const child of next.children.toReversed()) waiting.push(child);
    }
    return null;
  }

  /**
   * Returns the nearest subject at or above this one that passes test.
   * @param {(subject: Subject) => unknown} test
   */
  closest(test) {
    for (let up = /** @type {Subject | null} */ (this); up; up = up.parent) if (test(up)) return up;
    return null;
  }

  /** Reports whether a screen reader finds any text in it. */
  holdsText() {
    return this.texts.length > 0 || !!this.find((inner) => inner.spoken && inner.texts.length);
  }

  /** How a message names it. */
  toString() {
    return this.declared ? `<${this.tag} role=${this.declared}>` : `<${this.tag}>`;
  }
}

/**
 * Returns the ids of the lists that a combobox opens. They need neither a name nor the focus.
 * @param {Survey} survey
 */
function popupIds({ subjects }) {
  const boxes = subjects.filter(({ role }) => role === 'combobox');
  return new Set(boxes.flatMap(({ aria }) => `${aria.get('controls') ?? ''} ${aria.get('owns') ?? ''}`.split(/\s+/)).filter(Boolean));
}

/** @param {Subject} subject */
export function isComboboxPopup(subject) {
  return !!subject.role && (subject.survey.once(popupIds).has(subject.el.id) || subject.parent?.role === 'combobox');
}
