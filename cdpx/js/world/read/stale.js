// The parts of a reading that no longer hold, so that the next walk can take over all others.
import { elementOf, isClobberedForm, parentOf, unclobbered } from '../element/dom.js';

/** Past this many mutations, a page is read whole, and need not pay for being watched until then. */
const MOST_MUTATIONS = 1000;
/** A neighbour of up to this many elements may be a row, whose hover actions count only while it has a twin. */
const LARGEST_ROW = 300;
/** A change of these can alter how any element reads. */
const GOVERNING = /^(style|link|base)$/;

export class Stale {
  /** Elements to read again with all that they hold. @type {Set<Element>} */
  whole = new Set();
  /** Those, and the elements to read again around whatever of their content still holds. @type {Set<Element>} */
  shallow = new Set();
  /** Nothing can be taken over. */
  all = false;
  mutations = 0;

  /** @param {MutationRecord} record */
  note({ type, target, addedNodes, previousSibling, nextSibling }) {
    const el = target instanceof ShadowRoot ? target.host : elementOf(target);
    this.all ||= !el || isClobberedForm(el) || GOVERNING.test(el.localName) || ++this.mutations > MOST_MUTATIONS;
    if (!el || this.all) return;
    if (type === 'attributes') {
      this.addWhole(el);
      this.#addNeighbours(unclobbered(el, 'previousSibling'), unclobbered(el, 'nextSibling'));
      return;
    }
    this.addShallow(el);
    for (const added of addedNodes) if (added instanceof Element) this.addWhole(added); // it may have come from elsewhere
    if (type === 'childList') this.#addNeighbours(previousSibling, nextSibling);
    else this.#addNeighbours(target.previousSibling, target.nextSibling);
  }

  /** @param {Element} el */
  addWhole(el) {
    this.whole.add(el);
    this.addShallow(el);
  }

  /** @param {Element} el */
  addShallow(el) {
    // A moved element may be known already, and its new ancestors not. The mutation that moved it adds those.
    for (let up = /** @type {Element | null} */ (el); up && !this.shallow.has(up); up = parentOf(up)) this.shallow.add(up);
  }

  /**
   * What an element is may depend on those next to it, as with a card among its like, or the cents of a price.
   * @param {Node | null} before
   * @param {Node | null} after
   */
  #addNeighbours(before, after) {
    for (const el of [elementFrom(before, 'previousSibling'), elementFrom(after, 'nextSibling')]) {
      if (!el || this.whole.has(el)) continue;
      if (Element.prototype.getElementsByTagName.call(el, '*').item(LARGEST_ROW)) this.addShallow(el);
      else this.addWhole(el);
    }
  }
}

/**
 * @param {Node | null} node
 * @param {'previousSibling' | 'nextSibling'} step
 */
function elementFrom(node, step) {
  while (node && !(node instanceof Element)) node = node[step];
  return node;
}
