// Rules for colours that are too alike.
import { hasWords } from '../world/element/basics.js';
import { referenced, squeeze } from '../world/element/dom.js';
import { labelsOf } from '../world/element/names.js';
import { colourOf, contrastOf, hexOf, laidOver } from './colour.js';
import { asDrawn, isSeen } from './drawn.js';

/** @import { Rule, Subject, Survey } from './subjects.js' */

// WCAG's least ratios at level AA. Large text is 18 points, or 14 in bold.
const LEAST_CONTRAST = 4.5;
const LEAST_LARGE_CONTRAST = 3;
const LARGE_PX = 24;
const LARGE_BOLD_PX = 18.66;
const FIELDS_WITH_TEXT = 'select,textarea,input:not([type=checkbox],[type=radio],[type=range],[type=color],[type=image])';
/** How far to look on each side of a link for the text that it stands in. */
const NEAR_NODES = 40;
const MARKS_OF_A_LINK = ['text-decoration-line', 'text-decoration-style', 'font-weight', 'font-style', 'font-size', 'font-family'];

/**
 * WCAG asks no contrast of a disabled control, or of its label.
 * @param {Survey} survey
 * @returns {Set<Element>}
 */
function labelsOfDisabled({ subjects }) {
  const disabled = subjects.filter(({ el }) => el.matches(':disabled,[aria-disabled=true]'));
  return new Set(disabled.flatMap(({ el }) => [...labelsOf(el), ...referenced(el, 'aria-labelledby')]));
}

/** @param {Subject} subject */
function isExempt({ el, survey }) {
  return el.matches(':disabled,[aria-disabled=true]') || survey.once(labelsOfDisabled).has(el);
}

/**
 * An outline or a shadow can set text off from its ground.
 * @param {CSSStyleDeclaration} style
 * @param {{ink: Colour, ground: Colour}} drawn
 */
function contrastWithEdges({ textShadow, webkitTextStrokeWidth, webkitTextStrokeColor }, { ink, ground }) {
  const edges = [...(textShadow.match(/\w+\([^)]*\)/g) ?? []), ...(parseFloat(webkitTextStrokeWidth) ? [webkitTextStrokeColor] : [])];
  const ratios = edges.map((css) => laidOver(colourOf(css), ground)).flatMap((edge) => [contrastOf(ink, edge), contrastOf(edge, ground)]);
  return Math.max(contrastOf(ink, ground), ...ratios);
}

/** @param {Subject} subject */
function faintText(subject) {
  const { el, style, texts } = subject;
  // Punctuation counts among words. By itself it is an ornament, and an emoji or an icon's glyph is a picture.
  const reads = texts.some(({ data }) => hasWords(data)) || (texts.some(({ data }) => /[!-~]/.test(data)) && hasWords(el.textContent));
  if (!(el instanceof HTMLElement) || !(reads || el.matches(FIELDS_WITH_TEXT))) return false;
  const size = parseFloat(style.fontSize);
  const least = size >= (Number(style.fontWeight) >= 700 ? LARGE_BOLD_PX : LARGE_PX) ? LEAST_LARGE_CONTRAST : LEAST_CONTRAST;
  const ink = colourOf(style.webkitTextFillColor);
  const rough = size > 0 && ink[3] > 0 && asDrawn(subject, ink, true);
  if (!rough || contrastWithEdges(style, rough) >= least) return false;
  if (subject.closest((up) => up.once(isExempt)) || !isSeen(subject)) return false;
  const drawn = asDrawn(subject, ink);
  const ratio = drawn ? contrastWithEdges(style, drawn) : least;
  return drawn && ratio < least
    && `has contrast ${Math.floor(100 * ratio) / 100} (${hexOf(drawn.ink)} on ${hexOf(drawn.ground)}), and needs ${least}`;
}

/** @param {Subject} subject */
function flowsInline({ style }) {
  return style.display.startsWith('inline');
}

/**
 * Returns how much of the text on the link's own lines is in no link.
 * @param {Subject} link
 * @param {Subject} block
 */
function proseAround(link, block) {
  const walker = document.createTreeWalker(block.el, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  /** @param {'previousNode' | 'nextNode'} step */
  const lengthTowards = (step) => {
    let length = 0;
    walker.currentNode = link.el;
    for (let node, left = NEAR_NODES; left-- > 0 && (node = walker[step]()) && !/^[BH]R$/.test(node.nodeName); ) {
      const holder = node instanceof Text && node.parentElement && link.survey.byElement.get(node.parentElement);
      const apart = holder && holder.closest((up) => up === block || up.role === 'link' || !up.once(flowsInline));
      if (apart === block) length += squeeze(node.textContent).length;
    }
    return length;
  };
  return lengthTowards('previousNode') + lengthTowards('nextNode');
}

/**
 * @param {Subject} subject a link, or a part of one
 * @param {CSSStyleDeclaration} prose
 */
function isMarked({ el, style }, prose) {
  const hasEdge = ['top', 'bottom'].some((side) => parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0
    && colourOf(style.getPropertyValue(`border-${side}-color`))[3] > 0);
  return hasEdge || style.backgroundImage !== 'none' || style.outlineStyle !== 'none'
    || MARKS_OF_A_LINK.some((property) => style.getPropertyValue(property) !== prose.getPropertyValue(property))
    || ['::before', '::after'].some((pseudo) => getComputedStyle(el, pseudo).content !== 'none');
}

/** @param {Subject} link */
function linkByColourAlone(link) {
  if (link.role !== 'link' || link.style.display !== 'inline') return false;
  const block = link.closest(({ style }) => style.display !== 'inline');
  if (!block) return false;
  const ratio = contrastOf(colourOf(link.style.color), colourOf(block.style.color));
  if (ratio === 1 || ratio >= LEAST_LARGE_CONTRAST || colourOf(link.style.backgroundColor)[3] > 0) return false;
  if (link.closest((up) => up === block || isMarked(up, block.style)) !== block) return false;
  const words = squeeze(link.el.textContent).length;
  return words > 0 && proseAround(link, block) > words && isSeen(link) && !link.find((part) => isMarked(part, block.style))
    && 'differs from the text around it only in colour; underline it';
}

/** @type {Rule[]} */
export const CONTRAST_RULES = [
  { id: 'color-contrast', impact: 'serious', check: faintText, unspokenToo: true },
  { id: 'link-in-text-block', impact: 'serious', check: linkByColourAlone, unspokenToo: true },
];
