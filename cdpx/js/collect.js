// Walks the flat tree once, and collects what a sighted person could read or use.
import { hasWords, isInline } from './basics.js';
import { Invitation, invitationOf, INVITING_CURSORS, isCaption } from './clickable.js';
import { descendants, isClobberedForm, naturalize, shadowOf, squeeze, unclobbered } from './dom.js';
import { considerHost } from './hosts.js';
import { addBreak, addText, place } from './items.js';
import { detectModal } from './modal.js';
import { generatedText, noteRulesOf, scanningRules } from './names.js';
import { In, NodeMaker, TEXT_UNSEEN, withScrolling } from './nodes.js';
import { isPlainBlock } from './retext.js';
import { CELL_ROLES, CONTROL_ROLES, FIELD_ROLES, LEAF_ROLES, TABLE_ROLES } from './roles.js';
import { isControl, isEditingHost, nativeRole, roleOf, wordSet } from './roles.js';
import { scrollRoom } from './scrollers.js';
import { isViewportBox } from './shown.js';
import { Concealment, concealmentOf, isAboutToShow, isLegible, SEEN } from './visibility.js';

const UNSEEN_TAGS = wordSet('script style head template noscript link meta title desc defs datalist area');
/** What is inside these is a value or a fallback, and is not drawn as content. */
const OPAQUE_TAGS = wordSet('input textarea select iframe frame embed img canvas video audio progress meter');
const NOTABLE_ATTRIBUTE = /^(aria-|role$|title$|tabindex$|draggable$|inert$|hidden$|contenteditable$|colspan$|rowspan$)/;
/** Below this many elements, the walk goes on without recursion or nesting. */
const DEEPEST_WALK = 400;

export class Collector {
  /** Everything below is also what a later check for changes must look at. @type {(Document | ShadowRoot)[]} */
  roots = [document];
  /** @type {Element[]} */ seen = [];
  /** @type {Element[]} */ unseen = [];
  nodes = new NodeMaker();
  /** @type {Element[]} */ scrollers = [];
  /** Boxes that could conceal their content, and whether they do. @type {Map<Element, number>} */
  boxes = new Map();
  /** Blocks that hold one run of text and nothing else. @type {Map<Element, OutlineNode>} */
  plainBlocks = new Map();
  /** Whether some content depends on the scroll position. */
  revealsOnScroll = false;

  /** @type {Map<Element, Item>} */ #dialogs = new Map();
  /** @type {Map<Element, Item>} */ #floating = new Map();

  /**
   * @param {boolean} small whether Go will ask Chrome about every element
   * @param {boolean} thorough whether to look for text that CSS adds or shrinks away, which triples the cost
   */
  constructor(small, thorough) {
    this.small = small;
    this.thorough = thorough;
  }

  /** @returns {Item[]} */
  collect() {
    /** @type {Item[]} */
    const items = [];
    if (document.documentElement) scanningRules(() => this.#visit(document.documentElement, items, 0, 0));
    const modal = detectModal([...this.#dialogs.keys()], [...this.#floating.keys()]);
    if (!modal) return items;
    const dialog = /** @type {OutlineNode} */ (this.#dialogs.get(modal.dialog));
    dialog.s = { ...dialog.s, modal: true };
    return [dialog, ...modal.above.flatMap((box) => this.#floating.get(box) ?? [])];
  }

  /**
   * @param {Element} el
   * @param {Item[]} out
   * @param {number} inherited
   * @param {number} depth
   */
  #visit(el, out, inherited, depth) {
    const tag = el.localName;
    if (UNSEEN_TAGS.has(tag)) return;
    const style = getComputedStyle(el);
    const { display } = style;
    let flags = this.#visibility(el, style, display, inherited);
    if (flags < 0) return;
    if (tag === 'br') return flags & In.pre ? addText(out, '\n') : addBreak(out);

    const block = !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby') && display !== 'math';
    let floats = false;
    let scrolls = false;
    if (!isInline(display) && !display.startsWith('table-')) {
      const { position, overflow } = style;
      floats = position === 'absolute' || position === 'fixed';
      if (floats || overflow !== 'visible' || (this.#looksClosely(el) && (style.transform !== 'none' || style.clipPath !== 'none'))) {
        const concealment = concealmentOf(el, position, overflow);
        this.boxes.set(el, concealment);
        if (concealment === Concealment.folded) return;
        if (concealment === Concealment.faint) flags |= In.faint;
        if (concealment === Concealment.offPage) flags |= In.offPage;
        scrolls = /(auto|scroll)$/.test(overflow) && !OPAQUE_TAGS.has(tag) && this.#scrolls(el);
      }
    }

    const attributed = el.hasAttributes() && el.getAttributeNames().some((name) => NOTABLE_ATTRIBUTE.test(name));
    if (attributed && el.hasAttribute('inert')) flags |= In.inert;
    if (attributed && el.getAttribute('aria-disabled') === 'true') flags |= In.disabled;
    // Words under aria-hidden are no part of a label's name, so they need a line of their own.
    if (attributed && flags & In.label && el.getAttribute('aria-hidden') === 'true' && hasWords(el.textContent)) flags &= ~In.label;
    let role = attributed ? roleOf(el) : nativeRole(el, tag);
    const editable = (attributed || tag === 'body') && isEditingHost(el);
    if (editable && !FIELD_ROLES.has(role)) role = 'textbox';
    if ((role === 'row' || CELL_ROLES.has(role)) && !(flags & In.table) && !(attributed && el.hasAttribute('role'))) role = '';

    const labelled = el instanceof HTMLLabelElement ? el.control : null;
    const pointer = !(flags & In.control) && INVITING_CURSORS.has(style.cursor);
    const invitation = LEAF_ROLES.has(role) || labelled ? Invitation.none : invitationOf(el, pointer && !(flags & In.pointer), attributed);

    let inner = pointer && (invitation || labelled || flags & In.pointer) ? flags | In.pointer : flags & ~In.pointer;
    if (CONTROL_ROLES.has(role) && role !== 'treeitem' && role !== 'combobox') inner |= In.control;
    if (TABLE_ROLES.has(role)) inner |= In.table;
    else if (tag === 'table') inner &= ~In.table;
    if (tag === 'pre') inner |= In.pre;
    if (labelled && this.nodes.labelNamesControl(/** @type {HTMLLabelElement} */ (el), labelled, out, flags)) inner |= In.label;
    else if (tag === 'label' && !labelled && isCaption(el)) inner |= In.label;

    const custom = tag.includes('-');
    if (isInline(display) && !role && !invitation && !attributed && !scrolls && !custom) {
      // The common case: a wrapper within a line adds nothing of its own.
      return this.#visitContent(el, tag, style, out, inner, depth);
    }
    /** @type {Item[]} */
    const content = [];
    if (el instanceof HTMLSelectElement) this.nodes.addOptions(el, role, content);
    else if (el instanceof HTMLImageElement && el.useMap) this.nodes.addAreas(el, content, flags);
    else if (!OPAQUE_TAGS.has(tag) && !editable && role !== 'textbox') this.#visitContent(el, tag, style, content, inner, depth);

    const node = this.nodes.describe(el, role, invitation, content, flags, attributed);
    const item = scrolls && !(flags & TEXT_UNSEEN) ? withScrolling(el, node, content) : node;
    place(el, item, role, content, out, { block, display, small: this.small });
    const last = out[out.length - 1];
    if (block && content.length === 1 && isPlainBlock(el, last)) this.plainBlocks.set(el, last);
    if (floats && last && (item || content.length)) this.#floating.set(el, last);
    if (item && (role === 'dialog' || role === 'alertdialog')) this.#dialogs.set(el, item);
  }

  /**
   * Returns flags with el's own visibility added, or -1 if nothing in it shows.
   * @param {Element} el
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {number} flags
   */
  #visibility(el, style, display, flags) {
    if (el.checkVisibility(SEEN)) {
      this.seen.push(el);
      return flags & ~In.invisible;
    }
    this.unseen.push(el);
    if (display !== 'contents' && !el.checkVisibility()) return -1;
    const own = style.visibility === 'visible' ? flags & ~In.invisible : flags | In.invisible;
    if (style.opacity !== '0' || display === 'contents') return own;
    if (isAboutToShow(el, style)) {
      this.revealsOnScroll = true;
      return own;
    }
    return own | (style.pointerEvents === 'none' ? In.offPage : In.faint);
  }

  /** @param {Element} el */
  #looksClosely(el) {
    return this.thorough && el.hasAttributes();
  }

  /** @param {Element} el */
  #scrolls(el) {
    if (el.localName === 'html' || el === document.scrollingElement || isViewportBox(el)) return false;
    this.scrollers.push(el);
    return scrollRoom(el) !== '';
  }

  /**
   * @param {Element} el
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Item[]} out
   * @param {number} flags
   * @param {number} depth
   */
  #visitContent(el, tag, style, out, flags, depth) {
    if (depth > DEEPEST_WALK) return this.#visitLeaves(el, out, flags);
    const root = shadowOf(el);
    if (root) {
      this.roots.push(root);
      noteRulesOf(root);
    } else {
      considerHost(el, tag, this.small);
    }
    const folded = tag === 'details' ? !el.hasAttribute('open') : this.#looksClosely(el) && style.contentVisibility === 'hidden';
    const textShows = !(flags & TEXT_UNSEEN) && !folded;
    if (textShows && this.thorough) addGenerated(el, '::before', out);
    /** @type {boolean | undefined} */
    let legible;
    /** @param {string} data */
    const visitText = (data) => {
      const text = textShows ? drawnText(data, style, flags) : '';
      if (text && (text === ' ' || !this.thorough || (legible ??= isLegible(style)))) addText(out, text);
    };
    /** @param {Node} child */
    const visitChild = (child) => {
      if (child instanceof Text) {
        visitText(child.data);
      } else if (isClobberedForm(child)) {
        unclobbered(child, 'childNodes').forEach(visitChild);
      } else if (child instanceof Element) {
        this.#visit(child, out, flags, depth + 1);
      } else if (naturalize(child)) {
        visitChild(child);
      }
    };
    const assigned = tag === 'slot' && el instanceof HTMLSlotElement ? el.assignedNodes() : [];
    if (assigned.length) {
      assigned.forEach(visitChild);
    } else if (!root && el.childElementCount === 0) {
      visitText(el.textContent ?? ''); // a script pays for each node that it touches
    } else {
      // Stepping through siblings is several times faster than iterating over childNodes.
      for (let child = (root ?? el).firstChild; child; ) {
        visitChild(child);
        child = child instanceof HTMLFormElement ? unclobbered(child, 'nextSibling') : child.nextSibling;
      }
    }
    if (textShows && this.thorough) addGenerated(el, '::after', out);
  }

  /**
   * Collects the text and controls below el without recursing through wrappers.
   * @param {Element} el
   * @param {Item[]} out
   * @param {number} flags
   */
  #visitLeaves(el, out, flags) {
    /** @type {Element | null} */
    let taken = null;
    for (const inner of [el, ...descendants(el)]) {
      if (taken?.contains(inner) || UNSEEN_TAGS.has(inner.localName)) continue;
      if (inner !== el && (!inner.firstElementChild || isControl(inner) || roleOf(inner) === 'heading')) {
        this.#visit((taken = inner), out, flags, DEEPEST_WALK - 10);
        continue;
      }
      const text = squeeze([...inner.childNodes].map((child) => (child instanceof Text ? child.data : ' ')).join(''));
      if (text && !(flags & TEXT_UNSEEN) && inner.checkVisibility(SEEN)) out.push({ c: [text] });
    }
  }
}

/**
 * Returns a text node's text with the white space that is really drawn.
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 * @param {number} flags
 */
function drawnText(text, style, flags) {
  if (!/\s\s|[^\S ]/.test(text)) return text;
  if (!(flags & In.pre) && !/\S/.test(text)) return ' ';
  return style.whiteSpaceCollapse === 'collapse' ? text.replace(/\s+/g, ' ') : text;
}

/**
 * @param {Element} el
 * @param {'::before' | '::after'} pseudo
 * @param {Item[]} out
 */
function addGenerated(el, pseudo, out) {
  const text = generatedText(el, pseudo);
  if (!hasWords(text)) return;
  const { opacity, visibility } = getComputedStyle(el, pseudo);
  if (opacity !== '0' && visibility === 'visible') addText(out, text);
}
