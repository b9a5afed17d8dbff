// What a walk saw that can change with no mutation, for a later look to check.
import { InkCheck } from '../element/ink.js';
import { concealmentOf, SEEN } from '../element/visibility.js';

export class Sight {
  /** @type {Element[]} */ seen = [];
  /** @type {Element[]} */ unseen = [];
  /** Boxes that could conceal their content, and whether they do. @type {Map<Element, number>} */
  boxes = new Map();
  ink = new InkCheck();

  /**
   * Returns the elements that show otherwise now, and forgets them.
   * @param {boolean} anyMayShow whether one that was seen may have gone
   */
  takeAltered(anyMayShow) {
    /** @type {Element[]} */
    const altered = [];
    /** @type {(el: Element, holds: boolean) => boolean} */
    const keep = (el, holds) => holds || !altered.push(el);
    const inkNow = new InkCheck();
    if (anyMayShow) this.seen = this.seen.filter((el) => keep(el, el.checkVisibility(SEEN)));
    this.unseen = this.unseen.filter((el) => keep(el, !el.checkVisibility(SEEN)));
    for (const [el, legible] of this.ink.fickle) {
      if (!keep(el, inkNow.shows(el, getComputedStyle(el)) === legible)) this.ink.fickle.delete(el);
    }
    for (const [el, concealment] of this.boxes) {
      const { position, overflow } = getComputedStyle(el);
      if (!keep(el, concealmentOf(el, position, overflow) === concealment)) this.boxes.delete(el);
    }
    return altered.filter((el) => el.isConnected);
  }

  /**
   * Adds what an earlier walk saw of the elements that this one did not come to.
   * @param {Sight} earlier
   */
  takeOver(earlier) {
    const met = new Set([...this.seen, ...this.unseen]);
    const holds = (/** @type {Element} */ el) => !met.has(el) && el.isConnected;
    this.seen = this.seen.concat(earlier.seen.filter(holds));
    this.unseen = this.unseen.concat(earlier.unseen.filter(holds));
    for (const [el, legible] of earlier.ink.fickle) if (holds(el)) this.ink.fickle.set(el, legible);
    for (const [el, concealment] of earlier.boxes) if (holds(el)) this.boxes.set(el, concealment);
  }
}
