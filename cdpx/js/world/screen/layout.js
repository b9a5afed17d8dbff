// Where things lie in a document, and whether its text tells the whole story.
import { isInline, viewportBox } from '../element/basics.js';
import { childrenOf, closest, descendants, isText, squeeze } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { roughCut } from '../query/list.js';
import { authoredName } from '../element/names.js';
import { drawnBounds, sharedBox, showsUnscrolled, wholePixels } from '../act/placement.js';
import { isControl, roleOf, wordSet } from '../element/roles.js';
import { isVisible } from '../element/visibility.js';

const LAYOUT_REGIONS = wordSet('banner navigation main contentinfo complementary search form dialog alertdialog article table iframe');
/** A picture over this share of the viewport may be the content. */
const CANVAS_SHARE = 0.1;
const PICTURE_SHARE = 0.25;
/** Beside less text than this, it is. */
const SPARSE_TEXT = 200;

/**
 * Mirrors query.Layout. Of each kind, what is in view comes first.
 * @param {number} most of each kind
 * @param {number} maxText
 */
export function pageLayout(most, maxText) {
  const all = [...descendants(document)];
  const regions = all.filter((el) => (LAYOUT_REGIONS.has(roleOf(el)) || (roleOf(el) === 'region' && authoredName(el))) && isVisible(el));
  const controls = all.filter((el) => isControl(el) && !(el instanceof HTMLOptionElement) && isVisible(el));
  const blocks = [...new Set(all.filter(holdsOwnText).map(textBlockOf))].filter((el) => el !== null).filter(isVisible);
  const inView = new Set([...regions, ...controls, ...blocks].filter((el) => showsUnscrolled(el, null)));
  /** @param {Element[]} elements */
  const leading = (elements) => [...elements.filter((el) => inView.has(el)), ...elements.filter((el) => !inView.has(el))].slice(0, most);
  /** @param {Element} el */
  const bounds = (el) => wholePixels(drawnBounds(el), scrollX, scrollY);
  const textInView = blocks.filter((el) => inView.has(el)).reduce((sum, el) => sum + squeeze(flowingText(el)).length, 0);
  return {
    summary: { regions: regions.length, elements: controls.length, textBlocks: blocks.length },
    regions: leading(regions).map((el) => ({ found: describe(el), name: roughCut(authoredName(el), maxText), bounds: bounds(el) })),
    elements: leading(controls).map((el) => ({ found: describe(el), name: describe(el).name, bounds: bounds(el) })),
    textBlocks: leading(blocks).map((el) => ({ text: roughCut(squeeze(flowingText(el)), maxText), bbox: bounds(el) })),
    hints: pictureHints(all, textInView),
  };
}

/** @param {Element} el */
function holdsOwnText(el) {
  return [...childrenOf(el)].some((child) => isText(child) && child.data.trim()) && isVisible(el) && !closest(el, isControl);
}

/**
 * Returns the text on el's own lines, without that of the blocks inside it.
 * @param {Element} el
 * @returns {string}
 */
function flowingText(el) {
  return [...childrenOf(el)].map((child) => {
    if (!(child instanceof Element)) return isText(child) ? child.data : '';
    return textBlockOf(child) !== child && isVisible(child) ? flowingText(child) : ' ';
  }).join('');
}

/** @param {Element} el */
function textBlockOf(el) {
  return closest(el, (up) => !isInline(getComputedStyle(up).display));
}

/**
 * @param {Element[]} all
 * @param {number} textInView
 */
function pictureHints(all, textInView) {
  const view = viewportBox();
  /** @param {string} css */
  const survey = (css) => {
    const shown = all.filter((el) => el.matches(css) && isVisible(el));
    const area = shown.map((el) => sharedBox(drawnBounds(el), view)).reduce((sum, box) => sum + box.width * box.height, 0);
    return { count: shown.length, share: Math.min(1, area / (view.width * view.height || 1)) };
  };
  const [canvases, images] = [survey('canvas'), survey('img,svg:not(svg svg),video,embed,object')];
  const pictured = images.share >= PICTURE_SHARE && textInView < SPARSE_TEXT;
  const wordless = textInView === 0 && canvases.share + images.share > 0;
  return {
    needsVisualFallback: canvases.share >= CANVAS_SHARE || pictured || wordless,
    canvases: canvases.count,
    images: images.count,
    viewportShare: Math.round(100 * Math.min(1, canvases.share + images.share)) / 100,
  };
}
