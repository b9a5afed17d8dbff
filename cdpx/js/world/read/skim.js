// Picks the little of a large page that its outline's first reply shows: the start, and the headings and landmarks for its map.
import { isFloating } from '../element/basics.js';
import { closest, hitTest } from '../element/dom.js';
import { isVeil } from '../element/modal.js';
import { In, newPart, RUN } from './parts.js';

/** Stands where a skim begins to leave things out. Mirrors outline.cutMark. */
const CUT_MARK = 'skiff-skims-from-here';
/** A skim that reads more than this share of a page saves too little. */
const SKIMMED_SHARE = 1 / 3;
const READ_WHOLE = 'h1,h2,h3,h4,dialog,iframe,[role=heading],[role=dialog],[role=alertdialog]';
const LANDMARK_BOXES = 'header,footer,nav,aside,main,search,:is(form,section):is([aria-label],[aria-labelledby]),'
  + '[role=banner],[role=navigation],[role=main],[role=contentinfo],[role=complementary],[role=search],[role=region],[role=form]';

export class Skim {
  /** Characters still to be read before the next elements are left out. */
  #room;
  /** Where the main content begins, until it has come. What precedes it may go to the outline's end, and so takes no room. */
  #start = firstShown('main,[role=main]') ?? firstShown('h1');
  #landmarks = new Set(document.querySelectorAll(LANDMARK_BOXES));
  /** Those that are read even without room. @type {Set<Element>} */
  #wanted = new Set();
  #allowance;
  #isCut = false;

  /**
   * @param {number} characters of the main content
   * @param {number} elements in the document
   */
  constructor(characters, elements) {
    this.#room = characters;
    this.#allowance = elements * SKIMMED_SHARE;
    for (const el of this.#landmarks) this.#want(el);
    for (const el of document.querySelectorAll(READ_WHOLE)) {
      this.#want(el);
      for (const inner of el.querySelectorAll('*')) this.#wanted.add(inner);
    }
  }

  /** Reports whether the reading can stand for the start of the whole one. A veil's dialog may be among what was left out. */
  isSound() {
    const probes = [0.03, 0.5, 0.95].map((share) => ({ x: share * innerWidth, y: share * innerHeight }));
    return this.#isCut && this.#allowance >= 0 && !probes.some((point) => closest(hitTest(point), (el) => isFloating(el) && isVeil(el)));
  }

  /**
   * Reports whether to read el. The first time that the answer is no, it marks the place in out.
   * @param {Element} el
   * @param {Piece[]} out
   */
  admits(el, out) {
    if (el === this.#start) this.#start = undefined;
    if (this.#allowance >= 0 && (this.#room > 0 || this.#wanted.has(el))) {
      this.#allowance--;
      if (this.#landmarks.has(el)) this.#room = Math.max(this.#room, 1); // an empty one would get no line
      return true;
    }
    if (!this.#isCut) out.push(newPart(el, RUN, 'block', 0, [CUT_MARK]));
    this.#isCut = true;
    return false;
  }

  /**
   * Reports whether none of el's further children would be admitted.
   * @param {Element} el
   */
  isDoneWith(el) {
    return this.#isCut && (this.#allowance < 0 || (this.#room <= 0 && !this.#wanted.has(el)));
  }

  /**
   * @param {string} text that was read
   * @param {number} flags
   */
  count(text, flags) {
    if (!this.#start && !(flags & In.editor)) this.#room -= text.trim().length;
  }

  /** @param {Element} el */
  #want(el) {
    closest(el, (up) => this.#wanted.has(up) || !this.#wanted.add(up));
  }
}

/** @param {string} selector */
function firstShown(selector) {
  return [...document.querySelectorAll(selector)].find((el) => el.checkVisibility());
}
