// Makes the outline's tree from a reading: its text, and the elements that get a line.
import { hasWords, isInline } from '../element/basics.js';
import { Invitation, invitationOf, INVITING_CURSORS, isCaption } from '../element/clickable.js';
import { idOf, squeeze } from '../element/dom.js';
import { considerHost, hasInternals } from '../element/hosts.js';
import { addBreak, addText, elementsIn, place } from './items.js';
import { detectModal, isVeil } from '../element/modal.js';
import { namingWithin } from '../element/names.js';
import { NodeMaker, TEXT_UNSEEN, withScrolling } from './nodes.js';
import { charactersOf, In, MARK, RUN, UNSEEN } from './parts.js';
import { CELL_ROLES, CONTROL_ROLES, FIELD_ROLES, isEditingHost, LEAF_ROLES, nativeRole, roleOf, TABLE_ROLES } from '../element/roles.js';
import { editedText } from './text.js';
import { TileCount } from './tiles.js';

const NOTABLE_ATTRIBUTE = /^(aria-|role$|title$|tabindex$|draggable$|inert$|hidden$|contenteditable$|colspan$|rowspan$)/;
/** A table with one of these roles hides its rows from a screen reader, but a person still sees them. */
const AROUND_ROWS = /^(region|group|log|form|main|tabpanel)$/;
const REFERRING_ATTRIBUTE = /^aria-(labelledby|describedby|errormessage)$/;
/** With words of their own, these are described by their content and attributes alone. */
const SELF_CONTAINED_ROLE = /^(link|button|heading|table|grid|row|cell|gridcell|columnheader|rowheader|image|navigation|main|)$/;

export class Collector {
  nodes = new NodeMaker();

  /** @type {Map<Element, Item>} */ #dialogs = new Map();
  /** @type {Map<Element, Item>} */ #floating = new Map();
  /** @type {Element[]} */ #veils = [];
  #count = new TileCount();
  /** How many elements so far were described by more than their parts. */
  #restless = 0;
  /** How many parts around the one at hand alter those below them. */
  #entangling = 0;

  /** @param {boolean} small whether Go will ask Chrome about every element */
  constructor(small) {
    this.small = small;
  }

  /**
   * @param {import('./walk.js').Reading} reading
   * @returns {Item[]}
   */
  collect(reading) {
    /** @type {Item[]} */
    const items = [];
    namingWithin(reading.generated, () => this.#visit(reading.top, items, 0));
    const modal = detectModal([...this.#dialogs.keys()], [...this.#floating.keys()], this.#veils);
    if (!modal) return items;
    const dialog = /** @type {OutlineNode} */ (this.#dialogs.get(modal.dialog) ?? asDialog(modal.dialog, this.#floating.get(modal.dialog)));
    dialog.s = { ...dialog.s, modal: true };
    return [dialog, ...modal.above.flatMap((box) => this.#floating.get(box) ?? [])];
  }

  /**
   * Takes over what an earlier collection made of a part, or else makes that and keeps it.
   * @param {Part} part
   * @param {Item[]} out
   * @param {number} inherited the outline's own flags
   */
  #visit(part, out, inherited) {
    const [count, kept] = [this.#count, this.#entangling ? null : part.collected];
    if (kept?.inherited === inherited) {
      count.others += kept.others;
      count.characters += kept.characters;
      return void out.push({ ...kept.node }); // the block around it may add to it
    }
    const { tiles, others, characters } = count;
    const restless = this.#restless;
    // Within a list of choices, an item's peers tell whether it is ticked.
    const entangles = Number(part.rewritten || (part.attributes.includes('role') && /menu|listbox/.test(part.el.role ?? '')));
    this.#entangling += entangles;
    const node = this.#describe(part, out, inherited);
    this.#entangling -= entangles;
    const holds = node && !this.small && part.children.length > 1 && restless === this.#restless && tiles === count.tiles;
    if (holds) part.collected = { inherited, node: { ...node }, others: count.others - others, characters: count.characters - characters };
  }

  /**
   * Adds a part to out, and returns its node if it is a block with content.
   * @param {Part} part
   * @param {Item[]} out
   * @param {number} inherited
   * @returns {OutlineNode | void}
   */
  #describe(part, out, inherited) {
    const { el, tag, display } = part;
    if (tag === 'br') return addBreak(out);
    if (tag === RUN && part.block) return void out.push({ c: [charactersOf(part)] });
    if (tag === RUN || tag === MARK) return this.#visitContent(part, out, inherited);
    considerHost(el, tag, this.small);

    let flags = inherited | part.flags;
    const attributed = part.attributes.some((name) => NOTABLE_ATTRIBUTE.test(name));
    if (attributed && el.hasAttribute('inert')) flags |= In.inert;
    if (attributed && el.getAttribute('aria-disabled') === 'true') flags |= In.disabled;
    // Words under aria-hidden are no part of a label's name, so they need a line of their own.
    if (attributed && flags & In.label && el.getAttribute('aria-hidden') === 'true' && hasWords(el.textContent)) flags &= ~In.label;
    let role = attributed ? roleOf(el) : nativeRole(el, tag);
    const editable = (attributed || tag === 'body') && isEditingHost(el);
    if (editable && !FIELD_ROLES.has(role)) role = 'textbox';
    if ((role === 'row' || CELL_ROLES.has(role)) && !(flags & In.table) && !(attributed && el.hasAttribute('role'))) role = '';

    const labelled = tag === 'label' && el instanceof HTMLLabelElement ? el.control : null;
    const pointer = !(flags & In.control) && INVITING_CURSORS.has(part.cursor);
    const newCursor = pointer && (!(flags & In.pointer) || tag === 'a'); // a router's link has no href
    const invitation = LEAF_ROLES.has(role) || labelled ? Invitation.none : invitationOf(el, newCursor, attributed);
    if (part.says && tag !== 'input' && !invitation && !LEAF_ROLES.has(role) && !(flags & In.control)) return addText(out, part.says);

    const ownsCursor = pointer && (invitation || labelled || role === 'treeitem' || flags & In.pointer);
    let inner = (ownsCursor ? flags | In.pointer : flags & ~In.pointer) & ~UNSEEN;
    if (CONTROL_ROLES.has(role) && role !== 'treeitem' && role !== 'combobox') inner |= In.control;
    if (TABLE_ROLES.has(role)) inner = (inner & ~In.grid) | In.table | (role === 'table' ? 0 : In.grid);
    else if (tag === 'table') inner = AROUND_ROWS.test(role) && nativeRole(el) ? inner | In.table : inner & ~In.table;
    if (labelled && this.nodes.labelNamesControl(/** @type {HTMLLabelElement} */ (el), labelled, out, flags)) inner |= In.label;
    else if (tag === 'label' && !labelled && isCaption(el)) inner |= In.label;

    const custom = tag.includes('-');
    if (custom || tag === 'label' || (attributed && part.attributes.some((name) => REFERRING_ATTRIBUTE.test(name)))) this.#restless++;
    if (isInline(display) && !role && !invitation && !attributed && !custom) {
      // The common case: a wrapper within a line adds nothing of its own.
      return this.#visitContent(part, out, inner);
    }
    /** @type {Item[]} */
    const content = [];
    const { tiles, others, characters } = this.#count;
    if (tag === 'select' && el instanceof HTMLSelectElement) this.nodes.addOptions(el, role, content, flags);
    else if (tag === 'img' && el instanceof HTMLImageElement && el.useMap) this.nodes.addAreas(el, content, flags);
    else if (!editable && role !== 'textbox') this.#visitContent(part, content, inner);

    let node = this.nodes.describe(el, role, invitation, content, flags, attributed);
    if (editable && node?.s?.value) node.s.value = richerOf(node.s.value, editedText(part));
    const cells = node?.k || tag === 'html' || tag === 'body' ? 0 : this.#count.runSince(tiles, others, characters);
    if (cells) (node ??= { i: idOf(el), r: 'group', c: content }).s = { ...node.s, cells };
    else if (node) this.#count.note(el, node);
    const item = part.scrolls && !(flags & TEXT_UNSEEN) ? withScrolling(el, node, content) : node;
    // A custom element may have a role that only Chrome can see.
    place(part, item, role, content, out, custom && !el.hasAttribute('role') && (this.small || hasInternals(tag)));
    const last = out[out.length - 1];
    if (part.block && flags & In.code && typeof last === 'object') last.p = true;
    const floats = part.position === 'absolute' || part.position === 'fixed';
    if (floats && last && (item || content.length)) this.#floating.set(el, last);
    if (floats && !(flags & UNSEEN) && isVeil(el)) this.#veils.push(el);
    if (item && (role === 'dialog' || role === 'alertdialog')) this.#dialogs.set(el, item);
    if (floats || part.scrolls || invitation || !isSelfContained(part, role, node, content, attributed)) this.#restless++;
    if (part.block && (item || content.length) && typeof last === 'object') return last;
  }

  /**
   * @param {Part} part
   * @param {Item[]} out
   * @param {number} flags
   */
  #visitContent(part, out, flags) {
    for (const child of part.children) {
      if (typeof child !== 'string') {
        this.#visit(child, out, flags);
      } else if (!(flags & In.label)) {
        addText(out, child, (flags & In.code) !== 0);
        if (child !== ' ') this.#count.characters += child.length;
      }
    }
  }
}

/**
 * Reports whether nothing outside an element, and no size, had a say in its node or in its having none.
 * @param {Part} part
 * @param {string} role
 * @param {OutlineNode | null} node
 * @param {Item[]} content
 * @param {boolean} attributed
 */
function isSelfContained({ attributes }, role, node, content, attributed) {
  if (!content.length) return !!node?.k || (!role && !attributed);
  if (!node) return true;
  if (!SELF_CONTAINED_ROLE.test(node.r ?? '')) return false;
  // A label or a list's keyboard may point at it, or a popover be open for it.
  if (node.r && role !== 'link' && role !== 'heading' && (attributes.includes('id') || attributes.includes('popovertarget'))) return false;
  return (role !== 'link' && role !== 'button') || hasWords(node.n);
}

/**
 * Gives the role to a box that is a dialog by its looks alone.
 * @param {Element} box
 * @param {Item} item
 * @returns {OutlineNode}
 */
function asDialog(box, item = '') {
  const content = typeof item === 'object' && item.i === idOf(box) ? item.c ?? [item.n ?? ''] : [item];
  return { i: idOf(box), r: 'dialog', n: elementsIn(content).find((node) => node.r === 'heading')?.n ?? '', c: content };
}

/**
 * An editor's own value has each of its blanks, and will do unless the reading says more, or less.
 * @param {string} value
 * @param {string} read
 */
function richerOf(value, read) {
  return squeeze(value) === squeeze(read) ? value : read;
}
