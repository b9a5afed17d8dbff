// Long runs of like cells with no text, such as a heat map or a palette, which the outline folds into one line.
import { Kind } from './items.js';

const TILE_ROLES = /^(clickable|generic|image|button|gridcell|cell|link)$/;
const FEWEST_TILES = 40;
const LARGEST_TILE_PX = 32;
/** The labels along a run's axes take no more characters than this for each tile. */
const LABEL_SHARE = 2;

/** Counts what has been collected so far, so that the difference tells what a box holds. */
export class TileCount {
  tiles = 0;
  others = 0;
  characters = 0;
  /** @type {Element | null} */ #last = null;
  #folded = { from: 0, to: 0 };

  /**
   * @param {Element} el
   * @param {OutlineNode} node
   */
  note(el, node) {
    if (!node.r || node.k === Kind.row || node.r === 'grid' || node.r === 'table' || node.r === 'group') return;
    if (!TILE_ROLES.test(node.r) || node.e || node.c?.length) return void this.others++;
    this.tiles++;
    this.#last = el;
  }

  /**
   * Returns how many tiles came since those counts, if nothing else did and no box within holds them all. Otherwise 0.
   * @param {number} tiles
   * @param {number} others
   * @param {number} characters
   */
  runSince(tiles, others, characters) {
    const count = this.tiles - tiles;
    if (count < FEWEST_TILES || this.others > others || this.characters - characters > LABEL_SHARE * count) return 0;
    const box = this.#last?.getBoundingClientRect();
    if (!box || Math.max(box.width, box.height) > LARGEST_TILE_PX) return 0;
    if (this.#folded.from === tiles && this.#folded.to === this.tiles) return 0;
    this.#folded = { from: tiles, to: this.tiles };
    return count;
  }
}
