// Colours, and WCAG's measure of the contrast between two.

/** @type {Colour} */
export const CLEAR = [0, 0, 0, 0];

/** @type {Map<string, Colour>} */
const parsedColours = new Map();

/** @param {string} css a computed value */
export function colourOf(css) {
  let colour = parsedColours.get(css);
  if (!colour) parsedColours.set(css, (colour = css.startsWith('rgb') ? fromChannels(css) : asPainted(css)));
  return colour;
}

/**
 * @param {string} css
 * @returns {Colour}
 */
function fromChannels(css) {
  const [red, green, blue, alpha = 1] = css.match(/[\d.]+/g)?.map(Number) ?? [];
  return [red, green, blue, alpha];
}

/**
 * A colour in another space, such as oklch, computes to itself. Painting it gives sRGB.
 * @param {string} css
 * @returns {Colour}
 */
function asPainted(css) {
  const brush = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
  brush.fillStyle = css;
  brush.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = brush.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/**
 * @param {Colour} upper
 * @param {Colour} lower
 * @returns {Colour}
 */
export function laidOver(upper, lower) {
  const through = lower[3] * (1 - upper[3]);
  const alpha = upper[3] + through;
  const mixed = (/** @type {number} */ i) => (upper[i] * upper[3] + lower[i] * through) / alpha;
  return alpha ? [mixed(0), mixed(1), mixed(2), alpha] : CLEAR;
}

/**
 * @param {Colour} colour
 * @param {number} opacity
 * @returns {Colour}
 */
export function faded([red, green, blue, alpha], opacity) {
  return [red, green, blue, alpha * opacity];
}

/** @param {Colour} colour */
function luminanceOf(colour) {
  const [red, green, blue] = colour.map((channel) => Math.round(channel) / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * Returns a ratio from 1 to 21.
 * @param {Colour} a
 * @param {Colour} b
 */
export function contrastOf(a, b) {
  const [one, other] = [luminanceOf(a) + 0.05, luminanceOf(b) + 0.05];
  return Math.max(one, other) / Math.min(one, other);
}

/** @param {Colour} colour */
export function hexOf(colour) {
  return `#${colour.slice(0, 3).map((channel) => Math.round(channel).toString(16).padStart(2, '0')).join('')}`;
}
