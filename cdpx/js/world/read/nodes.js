// Decides which elements get a line in the outline, and describes them.
import { hasWords, isDisplayed, NATIVE_FIELDS } from '../element/basics.js';
import { clickableName, Invitation } from '../element/clickable.js';
import { idOf, imageOf, referenced, rootOf, squeeze } from '../element/dom.js';
import { hintOf, tooltipOrCaption } from '../element/hints.js';
import { elementsIn, Kind, textsIn, trimItems } from './items.js';
import { isBackdropSized } from '../element/modal.js';
import { authoredName, labelsOf, nameOf } from '../element/names.js';
import { In, UNSEEN } from './parts.js';
import { CELL_ROLES, CONTAINER_ROLES, CONTROL_ROLES, FIELD_ROLES, isBackingField, LEAF_ROLES, roleOf } from '../element/roles.js';
import { scrollRoom, selfScrolledRows, virtualRows } from '../element/scrollers.js';
import { isOpenSelect, statesOf } from '../element/states.js';
import { isClippedAway, isRendered, isVisible } from '../element/visibility.js';

/** A label's text is said by its control's name. */
export const TEXT_UNSEEN = UNSEEN | In.label;
const OWN_PURPOSE = /close|clear|remove|delete|trash|cancel|edit|times|xmark|cross/i;

export class NodeMaker {
  /** The fields described so far, whose values can change with no mutation. @type {DescribedField[]} */
  fields = [];

  /**
   * Reports whether label's text is shown as its control's name. If the control
   * itself is undisplayed, the label stands in for it.
   * @param {HTMLLabelElement} label
   * @param {Element} control
   * @param {Item[]} out
   * @param {number} flags
   */
  labelNamesControl(label, control, out, flags) {
    const authored = authoredName(control);
    // A cell that ticks its row is still that row's entry in its column.
    const isEntry = flags & In.table && isStyledChoice(control) && label.closest('td,th') !== control.closest('td,th');
    if (isDisplayed(control)) return !isEntry && (!authored || authored === squeeze(label.textContent));
    if (!isStyledChoice(control) || flags & TEXT_UNSEEN || labelsOf(control).find(isRendered) !== label) return false;
    const role = roleOf(control);
    const node = this.#element(control, role, nameOf(control, role) || hintOf(label), [], flags);
    out.push(node);
    return !authored;
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {string} role
   * @param {Item[]} out
   * @param {number} flags
   */
  addOptions(select, role, out, flags) {
    if (flags & UNSEEN & ~In.faint || (role !== 'listbox' && !isOpenSelect(select))) return;
    for (const option of select.options) {
      if (!option.hidden) out.push(this.#element(option, 'option', squeeze(option.label), [], 0));
    }
  }

  /**
   * @param {HTMLImageElement} image
   * @param {Item[]} out
   * @param {number} flags
   */
  addAreas(image, out, flags) {
    for (const area of rootOf(image).querySelectorAll('area')) {
      if (area.href && imageOf(area) === image) out.push({ c: [this.#element(area, 'link', nameOf(area, 'link'), [], flags)] });
    }
  }

  /**
   * Returns the node for el if it gets a line, or is a row or a cell.
   * @param {Element} el
   * @param {string} role
   * @param {number} invitation
   * @param {Item[]} content
   * @param {number} flags
   * @param {boolean} attributed
   * @returns {OutlineNode | null}
   */
  describe(el, role, invitation, content, flags, attributed) {
    if (role === 'row' || CELL_ROLES.has(role)) return this.#tablePart(el, role, invitation, trimItems(content), flags, attributed);
    if (flags & (In.invisible | In.clipped) || (flags & In.offPage && !isDrawnElsewhere(el, role))) return null;
    if (LEAF_ROLES.has(role)) {
      const behind = attributed && isBackingField(el) && (flags & In.faint || Number(getComputedStyle(el).zIndex) < 0);
      if (behind && !nameOf(el, role)) return null;
      // A page measures its tabs or its cells in a copy that it hides from everyone.
      if (role === 'button' && flags & In.faint && isUnseenCopy(el)) return null;
      const drawn = content.length > 0 || FIELD_ROLES.has(role) || flags & In.folded || isStyledChoice(el) || isRendered(el);
      const speck = (role === 'iframe' || role === 'canvas') && (el.clientWidth < 4 || el.clientHeight < 4);
      // What shows only under the pointer has no name from its content until then.
      const name = nameOf(el, role) || (flags & In.folded ? textsIn(content).join(' ') : '');
      return drawn && !speck ? this.#element(el, role, name, content, flags) : null;
    }
    const filled = content.some((item) => typeof item !== 'string' || item.trim());
    const asks = role === 'heading' && !filled && hasWords(el.querySelector('label')?.textContent); // its words went to a field's name
    const landmark = attributed && (role === 'region' || role === 'form') && authoredName(el);
    if ((CONTAINER_ROLES.has(role) || landmark) && (filled || asks)) return this.#element(el, role, nameOf(el, role), content, flags);
    const name = invitation && (filled || isRendered(el)) && !(flags & In.label) ? clickableName(el, invitation, content) : null;
    if (name !== null && (filled || !isBackdropSized(el))) return this.#clickable(el, name, content, flags);
    if (flags & In.faint || (!attributed && !role) || el.localName === 'label') return null;
    if (!attributed && role !== 'image' && role !== 'group') return null;
    // A title names an icon; on anything with content it is only a tooltip.
    const given = role === 'image' || role === 'group' || !filled ? nameOf(el, role) : authoredName(el);
    const inName = flags & In.label && (role === 'image' || given === squeeze(el.textContent));
    if (!given || inName || (!filled && (role === 'group' || !drawsIcon(el)))) return null;
    if (filled && !role && (getComputedStyle(el).display === 'inline' || onlyRepeats(content, given) || isNamedByOwnField(el))) return null;
    return this.#element(el, role || 'generic', given, content, flags);
  }

  /**
   * Within a control, something with no words is that control's own icon, unless it seems to do something else.
   * @param {Element} el
   * @param {string} name
   * @param {Item[]} content
   * @param {number} flags
   */
  #clickable(el, name, content, flags) {
    if (name || textsIn(content).length) return this.#element(el, 'clickable', name, content, flags);
    const guess = hintOf(el);
    if ((flags & In.control || el.closest('[role=combobox]')) && !OWN_PURPOSE.test(guess)) return null;
    // A column's edge can be dragged in every row, and is listed in the header.
    if (/resiz/i.test(guess) && el.matches('[role=gridcell] + *')) return null;
    return Object.assign(this.#element(el, 'clickable', guess, content, flags), { g: true });
  }

  /**
   * @param {Element} el
   * @param {string} role
   * @param {number} invitation
   * @param {Item[]} content
   * @param {number} flags
   * @param {boolean} attributed
   * @returns {OutlineNode}
   */
  #tablePart(el, role, invitation, content, flags, attributed) {
    const stateful = attributed && el.matches('[aria-sort]:not([aria-sort=none]),[aria-selected=true],[aria-expanded]');
    // In a grid every cell can take the focus, and one that holds a control is clicked through it.
    const invites = invitation && (invitation === Invitation.shows || !el.hasAttribute('tabindex') || role !== 'gridcell')
      && (role === 'row' || clickableName(el, invitation, content) !== null);
    const inGrid = (role === 'gridcell' || (role === 'cell' && flags & In.grid)) && !elementsIn(content).length;
    // A table that describes a canvas has no boxes to click.
    const getsLine = (stateful || invites || inGrid) && !(flags & TEXT_UNSEEN) && !(flags & In.folded && el.closest('canvas'));
    const cellName = () => (role === 'columnheader' ? nameOf(el, role) : authoredName(el)) || textsIn(content).join(' ');
    const node = getsLine ? this.#element(el, role, role === 'row' ? '' : cellName(), [], flags) : {};
    node.k = role === 'row' ? Kind.row : Kind.cell;
    node.c = content;
    if (attributed) node.x = statedIndex(role === 'row' ? el.ariaRowIndex : el.ariaColIndex);
    // The button that sorts a column is also its title.
    if (role === 'columnheader' && !getsLine) node.t = elementsIn(content).find(isTitleButton)?.n;
    if (attributed && el instanceof HTMLTableCellElement) Object.assign(node, { w: el.colSpan, d: el.rowSpan });
    return node;
  }

  /**
   * @param {Element} el
   * @param {string} role
   * @param {string} name
   * @param {Item[]} content
   * @param {number} flags
   */
  #element(el, role, name, content, flags) {
    const node = nodeFor(el, role, name, content, flags);
    if ('validity' in el && role !== 'group' && el.localName !== 'button') {
      const field = /** @type {HTMLInputElement} */ (el);
      this.fields.push({ el: field, value: field.value, node, flags });
    }
    return node;
  }
}

/**
 * @param {Element} el
 * @param {string} role
 * @param {string} name
 * @param {Item[]} content
 * @param {number} flags
 */
export function nodeFor(el, role, name, content, flags) {
  /** @type {OutlineNode} */
  const node = { i: idOf(el), r: role, n: name };
  const states = statesOf(el, role);
  if (role === 'listbox' || role === 'tree') states.rows = selfScrolledRows(el);
  const usable = CONTROL_ROLES.has(role) || role === 'clickable';
  if (usable && flags & In.disabled) states.disabled = true;
  if (usable && flags & In.inert) states.inert = true;
  if (el.getAttribute('draggable') === 'true' && role !== 'link') states.draggable = true;
  const face = role === 'slider' ? [] : content; // a slider shows its value, which is no name
  const wordless = usable && !states.placeholder && !hasWords(name) && !textsIn(face).some(hasWords);
  if (wordless) node.t = tooltipOrCaption(el) || undefined;
  if (wordless && !node.t && !/[^\s\p{Co}\p{Cf}]/u.test(name + textsIn(face).join(''))) {
    states.hint = hintOf(el);
    node.q = role !== 'link' && el.localName.includes('-');
  }
  const lazy = el instanceof HTMLIFrameElement && el.loading === 'lazy' && el.src && el.contentDocument?.URL === 'about:blank';
  if (lazy) states.hint = 'loads when scrolled to';
  if (Object.values(states).some(Boolean)) node.s = states;
  if (role === 'link') node.h = el.getAttribute('href') ?? undefined;
  if (role === 'clickable' && el.localName.includes('-')) node.q = true;
  if (content.length === 1 && typeof content[0] === 'string' && content[0].trim() === name) node.e = true;
  else if (content.length) node.c = trimItems([...content]);
  return node;
}

/**
 * Gives a box that scrolls a line, and says which ways it can.
 * @param {Element} el
 * @param {OutlineNode | null} node
 * @param {Item[]} content
 * @returns {OutlineNode | null}
 */
export function withScrolling(el, node, content) {
  if (!node && !trimItems(content).length) return null;
  const scroller = node ?? { c: content };
  Object.assign(scroller, { i: idOf(el), r: scroller.r ?? 'generic' });
  scroller.s = { ...scroller.s, scrolls: scrollRoom(el), rows: scroller.s?.rows ?? virtualRows(el) };
  return scroller;
}

/**
 * Reports whether a wrapper's name is only that of the one thing in it.
 * @param {Item[]} content
 * @param {string} name
 */
function onlyRepeats(content, name) {
  const [only, more] = elementsIn(content);
  if (!only || more) return false;
  const texts = textsIn(content);
  return only.n === name || (texts.length > 0 && texts.every((text) => text === name));
}

/**
 * Such a name is the field's value over again.
 * @param {Element} el
 */
function isNamedByOwnField(el) {
  return referenced(el, 'aria-labelledby').some((source) => source.matches(NATIVE_FIELDS) && el.contains(source));
}

/** @param {Element} el */
function isUnseenCopy(el) {
  const box = el.closest('[aria-hidden=true]');
  return !!box && (box.localName === 'table' || isClippedAway(getComputedStyle(box)));
}

/** @param {string | null} attribute */
function statedIndex(attribute) {
  return /^[1-9]\d{0,8}$/.test(attribute ?? '') ? Number(attribute) : undefined;
}

/** @param {OutlineNode} node */
function isTitleButton(node) {
  return (node.r === 'button' || node.r === 'clickable') && !node.g && (!!node.e || textsIn(node.c ?? []).length > 0);
}

/**
 * Reports whether a control that is off the page was moved there for something else to draw it, and not with its whole panel.
 * @param {Element} el
 * @param {string} role
 */
function isDrawnElsewhere(el, role) {
  if (!isStyledChoice(el)) return role === 'combobox';
  const labels = labelsOf(el).filter(isRendered);
  return !labels.length || labels.some(isVisible) || isVisible(el.parentElement ?? el);
}

/**
 * An icon that floats gives its element no size.
 * @param {Element} el
 */
function drawsIcon(el) {
  return isRendered(el) || (el.checkVisibility() && getComputedStyle(el, '::before').float !== 'none');
}

/**
 * Pages commonly hide these inputs and draw their own.
 * @param {Element} el
 */
function isStyledChoice(el) {
  return el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio' || el.type === 'file');
}
