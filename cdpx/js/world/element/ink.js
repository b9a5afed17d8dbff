// Whether text leaves a mark that can be read, by its size and its colour against what is behind it.
import { closest, descendants, parentOf } from './dom.js';

/** Colours whose channels are all this close look alike. */
const ALIKE = 4;
const TRANSPARENT = 'rgba(0, 0, 0, 0)';
const PICTURES = 'img,picture,video,canvas,svg,iframe';
const STYLES_NOTHING = /^(class|href|title|rel|target|scope|colspan|rowspan|lang|dir)$/;

/**
 * Judging ink would double the cost of a walk, so once an element's text is found legible, that of its kin is taken to be.
 * @param {Part} part
 * @param {Kin} parentKin
 * @returns {Kin}
 */
export function kinOf({ el, tag, attributes }, parentKin) {
  if (!attributes.every((name) => STYLES_NOTHING.test(name))) return {};
  const key = attributes.includes('class') ? `${tag} ${el.getAttribute('class')}` : tag;
  let kin = (parentKin.below ??= new Map()).get(key);
  if (!kin) parentKin.below.set(key, (kin = {}));
  return kin;
}

/** @type {WeakSet<Element>} */
const onceIllegible = new WeakSet();

export class InkCheck {
  /** Those whose text has ever been hidden by its colour, as a spoiler's is, and whether it shows. @type {Map<Element, boolean>} */
  fickle = new Map();
  /** @type {Map<Element, string>} */ #behind = new Map();
  /** @type {Map<string, number[]>} */ #channels = new Map();
  /** @type {{el: Element, box: DOMRect}[] | null} */ #painted = null;

  /**
   * @param {Element} el
   * @param {CSSStyleDeclaration} style
   */
  shows(el, style) {
    const legible = parseFloat(style.fontSize) >= 2 && (el instanceof SVGElement || this.#standsOut(el, style));
    if (!legible) onceIllegible.add(el);
    if (onceIllegible.has(el)) this.fickle.set(el, legible);
    return legible;
  }

  /**
   * @param {Element} el
   * @param {CSSStyleDeclaration} style
   */
  #standsOut(el, style) {
    const fill = this.#channelsOf(style.webkitTextFillColor);
    const transparent = fill[3] === 0;
    if (!transparent && !looksAlike(fill, this.#channelsOf(this.#colourBehind(el, style)))) return true;
    if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return true;
    if (transparent) return closest(el, (up) => getComputedStyle(up).backgroundClip.includes('text')) !== null;
    return this.#mayLieOnMore(el);
  }

  /** @param {string} colour */
  #channelsOf(colour) {
    let channels = this.#channels.get(colour);
    if (!channels) {
      channels = colour.startsWith('rgb') ? colour.match(/[\d.]+/g)?.map(Number) ?? [] : [];
      this.#channels.set(colour, channels);
    }
    return channels;
  }

  /**
   * Returns the nearest background colour at or above el, or '' if that is not known.
   * @param {Element} el
   * @returns {string}
   */
  #colourBehind(el, style = getComputedStyle(el)) {
    const own = style.backgroundColor;
    if (own !== TRANSPARENT) return own;
    const parent = parentOf(el);
    if (!parent) return window === top && !style.colorScheme.includes('dark') ? 'rgb(255, 255, 255)' : '';
    let colour = this.#behind.get(parent);
    if (colour === undefined) this.#behind.set(parent, (colour = this.#colourBehind(parent)));
    return colour;
  }

  /**
   * Reports whether anything but that colour may be drawn under el: a picture, a pseudo-element or another box.
   * @param {Element} el
   */
  #mayLieOnMore(el) {
    const holder = closest(el, (up) => isDecorated(up) || getComputedStyle(up).backgroundColor !== TRANSPARENT);
    const box = el.getBoundingClientRect();
    if ((holder && isDecorated(holder)) || box.width === 0 || (holder && !overlap(box, holder.getBoundingClientRect()))) return true;
    this.#painted ??= [...descendants(document)].filter(isPainted).map((other) => ({ el: other, box: other.getBoundingClientRect() }));
    return this.#painted.some((other) => overlap(box, other.box) && !closest(el, (up) => up === other.el));
  }
}

/**
 * @param {number[]} fill
 * @param {number[]} behind opaque, if it has three channels
 */
export function looksAlike(fill, behind) {
  return behind.length === 3 && behind.every((channel, i) => Math.abs(channel - fill[i]) <= ALIKE);
}

/**
 * Reports whether el is drawn with more than a flat colour, or may slide over other things.
 * @param {Element} el
 */
function isDecorated(el) {
  const { backgroundImage, boxShadow, filter, mixBlendMode, position } = getComputedStyle(el);
  return backgroundImage !== 'none' || boxShadow.includes('inset') || filter !== 'none' || mixBlendMode !== 'normal'
    || position === 'fixed' || ['::before', '::after'].some((pseudo) => getComputedStyle(el, pseudo).position === 'absolute');
}

/** @param {Element} el */
function isPainted(el) {
  const { backgroundColor, backgroundImage } = getComputedStyle(el);
  return backgroundColor !== TRANSPARENT || backgroundImage !== 'none' || el.matches(PICTURES);
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
