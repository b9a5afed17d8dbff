// The flat tree, as it is drawn: through slots and shadow roots, open or closed.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakMap<Node, number>} */
const idsByNode = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const nodesById = new Map();
const NEEDED_OF_A_FORM = `parentNode parentElement firstChild nextSibling childNodes children localName shadowRoot assignedSlot
  classList textContent matches closest contains getAttribute hasAttribute hasAttributes querySelector querySelectorAll
  checkVisibility getBoundingClientRect`.split(/\s+/);
let lastId = 0;
let sweepIdsAt = 50000;

/**
 * Returns the number by which Go knows a node of this document.
 * @param {Node} node
 */
export function idOf(node) {
  let id = idsByNode.get(node);
  if (id) return id;
  id = ++lastId;
  idsByNode.set(node, id);
  nodesById.set(id, new WeakRef(node));
  if (nodesById.size > sweepIdsAt) {
    for (const [old, ref] of nodesById) if (!ref.deref()) nodesById.delete(old);
    sweepIdsAt = Math.max(sweepIdsAt, nodesById.size * 2);
  }
  return id;
}

/**
 * Returns the node with that id, or null if it has left the document.
 * @param {number} id
 */
export function nodeOf(id) {
  const node = nodesById.get(id)?.deref();
  return node?.isConnected && node.ownerDocument === document ? node : null;
}

/** @param {number[]} ids */
export function nodesOf(ids) {
  return ids.map(nodeOf);
}

/**
 * Returns the element with that id; for a text node, the element around it.
 * @param {number} id
 */
export function elementById(id) {
  const node = nodeOf(id);
  return node && elementOf(node);
}

/** @param {Node} node */
export function elementOf(node) {
  return node instanceof Element ? node : parentOf(node);
}

/**
 * Unlike instanceof, this also knows a text that another frame touched first.
 * @param {Node | null | undefined} node
 * @returns {node is Text}
 */
export function isText(node) {
  return node?.nodeType === 3;
}

/**
 * Makes instanceof work for a node that another frame touched first, and so gave that frame's prototypes.
 * @param {Node} node
 */
export function naturalize(node) {
  if (Object.prototype.isPrototypeOf.call(Node.prototype, node) || node.ownerDocument !== document) return false;
  Object.setPrototypeOf(node, Reflect.get(globalThis, Reflect.get(node, Symbol.toStringTag)).prototype);
  return true;
}

/** @param {ShadowRoot} root */
export function rememberClosedRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} el */
export function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el) ?? null;
}

/** @param {Node} node */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}

/**
 * Reports whether node is a form that cannot be read, because a field with a
 * name such as "parentNode" or "matches" hides that property. It counts as a mere wrapper.
 * @param {Node | null} node
 * @returns {node is HTMLFormElement}
 */
export function isClobberedForm(node) {
  return node instanceof HTMLFormElement && NEEDED_OF_A_FORM.some((name) => Object.hasOwn(node, name));
}

/**
 * Reads a property of a node that may be a clobbered form.
 * @template {keyof Node} Name
 * @param {Node} node
 * @param {Name} name
 * @returns {Node[Name]}
 */
export function unclobbered(node, name) {
  return Reflect.get(Node.prototype, name, node);
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = unclobbered(node, 'parentNode');
  if (isClobberedForm(parent)) return parentOf(parent);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return parent && naturalize(parent) ? parentOf(node) : null;
  const closed = closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll('slot')].find((s) => s.assignedNodes().includes(node))
    : /** @type {Element} */ (node).assignedSlot;
  return slot ?? parent;
}

/**
 * @param {Element} el
 * @returns {Iterable<Node>}
 */
export function childrenOf(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  const children = assigned.length ? assigned : (shadowOf(el) ?? el).childNodes;
  children.forEach(naturalize);
  return el.firstElementChild || assigned.length ? [...children].flatMap(withoutClobbered) : children;
}

/**
 * @param {Node} node
 * @returns {Node[]}
 */
function withoutClobbered(node) {
  return isClobberedForm(node) ? [...unclobbered(node, 'childNodes')].flatMap(withoutClobbered) : [node];
}

/**
 * Returns the nearest element at or above node that passes test.
 * @param {Node | null} node
 * @param {(el: Element) => unknown} test
 */
export function closest(node, test) {
  for (let el = node && elementOf(node); el; el = parentOf(el)) if (test(el)) return el;
  return null;
}

/**
 * @param {Node} outer
 * @param {Node | null} inner
 */
export function encloses(outer, inner) {
  return closest(inner, (el) => el === outer) !== null;
}

/**
 * Yields every element below scope, a shadow root's right after its host.
 * @param {ParentNode} scope
 * @returns {Generator<Element>}
 */
export function* descendants(scope) {
  const own = scope instanceof Element && shadowOf(scope);
  if (own) yield* descendants(own);
  for (const el of scope.querySelectorAll('*')) {
    if (isClobberedForm(el)) continue;
    yield el;
    const root = shadowOf(el);
    if (root) yield* descendants(root);
  }
}

/**
 * Returns the one part of a widget that takes the focus, such as a slider's thumb, if the widget itself does not.
 * @param {Element} widget
 */
export function handleOf(widget) {
  if (widget.hasAttribute('tabindex') || !widget.matches('[role=slider],[role=switch]')) return null;
  const stops = [...descendants(widget)].filter((part) => part.getAttribute('tabindex') === '0');
  return stops.length === 1 && stops[0] instanceof HTMLElement ? stops[0] : null;
}

/**
 * Returns the innermost element that a click at this point would hit.
 * @param {Point} point
 */
export function hitTest({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit)); ) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== root) return slotAt(root, x, y) ?? hit;
    hit = inner;
  }
  return hit;
}

/**
 * Slotted bare text hit-tests as its host, although its events pass through the slot.
 * @param {ShadowRoot} root
 * @param {number} x
 * @param {number} y
 */
function slotAt(root, x, y) {
  /** @param {Node} node */
  const under = (node) => isText(node)
    && rectsOf(node).some((r) => x >= r.left && x <= r.right && y >= r.top - 2 && y <= r.bottom + 2);
  /** @type {(slot: HTMLSlotElement) => HTMLSlotElement} */
  const innermost = (slot) => (slot.assignedSlot ? innermost(slot.assignedSlot) : slot);
  const slot = [...root.querySelectorAll('slot')].find((s) => s.assignedNodes().some(under));
  return slot && innermost(slot);
}

/**
 * Returns the boxes that node is drawn in: one per line of a wrapped link, and
 * its content's when it has no area of its own.
 * @param {Node | Range} node
 * @returns {DOMRect[]}
 */
export function rectsOf(node) {
  /** @param {Iterable<DOMRect>} rects */
  const solid = (rects) => [...rects].filter((r) => r.width > 0 && r.height > 0);
  if (node instanceof Range) return solid(node.getClientRects());
  if (!(node instanceof Element)) {
    const range = new Range();
    range.selectNodeContents(node);
    return solid(range.getClientRects());
  }
  if (node instanceof HTMLAreaElement) return solid(areaRects(node));
  const own = solid(node.getClientRects());
  if (own.length) return own;
  if (node instanceof SVGGeometryElement) return solid(strokeRects(node));
  const { display, overflow } = getComputedStyle(node);
  return display === 'none' || overflow !== 'visible' ? [] : [...childrenOf(node)].flatMap(rectsOf);
}

/**
 * A level or upright line has a box with no area, as that leaves out the stroke.
 * @param {SVGGeometryElement} shape
 */
function strokeRects(shape) {
  const { stroke, strokeWidth } = getComputedStyle(shape);
  const thickness = stroke === 'none' ? 0 : parseFloat(strokeWidth);
  const lines = [...shape.getClientRects()].filter(({ width, height }) => width + height > 0);
  return lines.map(({ x, y, width, height }) => new DOMRect(x - thickness / 2, y - thickness / 2, width + thickness, height + thickness));
}

/**
 * Returns the image that an area of an image map is drawn on.
 * @param {HTMLAreaElement} area
 */
export function imageOf(area) {
  const name = `#${area.closest('map')?.name}`;
  const mapped = /** @type {NodeListOf<HTMLImageElement>} */ (rootOf(area).querySelectorAll('img[usemap]'));
  return [...mapped].find((image) => image.useMap === name) ?? null;
}

/** @param {HTMLAreaElement} area */
function areaRects(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).filter(Boolean).map(Number);
  if (!image || numbers.length < 3) return image ? [image] : [];
  const [x, y, radius] = numbers;
  const corners = area.shape.startsWith('circ') ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

export function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement); ) el = inner;
  return el;
}

/**
 * Returns the elements that an attribute such as aria-labelledby points at.
 * @param {Element} el
 * @param {string} attribute
 */
export function referenced(el, attribute) {
  const ids = el.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => (id && rootOf(el).getElementById(id)) || []);
}

/** @param {string | null | undefined} text */
export function squeeze(text) {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/**
 * Sends a message to early/hooks.js, and returns whether it answered yes.
 * @param {string} message
 */
export function askHooks(message) {
  return !performance.dispatchEvent(new Event(CHANNEL + message, { cancelable: true }));
}

/** @param {Element[]} elements */
export function joinedText(elements) {
  return squeeze(elements.map((el) => el.textContent).join(' '));
}
