// What a sighted person can see.
import { isAnimating, isFloating, isInline, isRootOrBody } from './basics.js';
import { childrenOf, closest, elementOf, rectsOf } from './dom.js';
import { editorTextBox } from './editors.js';

export const SEEN = { opacityProperty: true, visibilityProperty: true };

const SMALLEST_DRAWER_PX = 120;

/** How a box hides what is in it, although it is displayed. */
export const Concealment = {
  none: 0,
  /** Folded away, but for a positioned box in it that is placed against an outer one. */
  partly: 1,
  /** Transparent or clipped: its text cannot be read, but a control may be drawn by something else. */
  faint: 2,
  /** Moved off the page: only an input that something else stands in for is of use. */
  offPage: 3,
  /** Folded away with all that it holds. */
  folded: 4,
};

/**
 * @param {Element} el a box that is not inline
 * @param {string} position
 * @param {string} overflow
 */
export function concealmentOf(el, position, overflow) {
  const floats = position === 'absolute' || position === 'fixed';
  const box = el.getBoundingClientRect();
  if (overflow !== 'visible' && !isRootOrBody(el)) {
    const flat = box.height < 1 && !overflow.endsWith(' visible');
    const thin = box.width < 1 && !overflow.startsWith('visible ');
    if ((flat || thin) && (editorTextBox(el) || editorTextBox(el.firstElementChild))) return Concealment.faint;
    if ((flat || thin) && !awaitsScrolling(el)) {
      if (holdsEscapee(el, floats)) return Concealment.partly;
      return box.width <= 1 && box.height <= 1 ? Concealment.offPage : Concealment.folded;
    }
    if (box.width <= 1 && box.height <= 1 && floats) return Concealment.faint;
  }
  const scaledAway = (box.width === 0 && el.clientWidth > 0) || (box.height === 0 && el.clientHeight > 0);
  // The root's client size is the viewport's, even if all that it holds floats.
  if (scaledAway && !isRootOrBody(el) && !isAnimating(el)) return Concealment.offPage;
  const style = getComputedStyle(el);
  // One control may be clipped for something else to draw it. A box of several things is a closed panel.
  if (isClippedAway(style)) return el.querySelector('* + *') && !el.matches('a,button,select') ? Concealment.offPage : Concealment.faint;
  if (isClosedDrawer(el, box, style)) return Concealment.offPage;
  // A box with no size may only anchor what is placed from it.
  const hasPlace = (box.width > 0 && box.height > 0) || awaitsScrolling(el);
  const isMoved = floats || (position === 'relative' && parseFloat(style.left) < -innerWidth);
  return isMoved && hasPlace && isOffPage(el, box) ? Concealment.offPage : Concealment.none;
}

/**
 * Reports whether a panel waits beyond the edge of a box that a person cannot scroll.
 * @param {Element} el
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 */
function isClosedDrawer(el, box, style) {
  if (box.width < SMALLEST_DRAWER_PX || box.height < SMALLEST_DRAWER_PX || style.position !== 'absolute') return false;
  const frame = closest(el instanceof HTMLElement ? el.offsetParent : null, (up) => getComputedStyle(up).overflow !== 'visible');
  if (!frame || isAnimating(el)) return false;
  const { overflowX, overflowY } = getComputedStyle(frame);
  const edges = frame.getBoundingClientRect();
  const beside = box.left >= edges.right - 1 || box.right <= edges.left + 1;
  const below = box.top >= edges.bottom - 1 && style.bottom === '0px' && !isViewportBox(frame);
  return (beside && /hidden|clip/.test(overflowX) && 2 * box.height > Math.min(edges.height, innerHeight))
    || (below && /hidden|clip/.test(overflowY));
}

/**
 * Reports whether a box is empty only because content-visibility lays it out when it is scrolled to.
 * @param {Element} el
 */
function awaitsScrolling(el) {
  const isDeferred = (/** @type {Element | null} */ box) => box && getComputedStyle(box).contentVisibility === 'auto';
  if (!isDeferred(el) && !isDeferred(el.firstElementChild)) return false;
  return !['height', 'max-height'].some((size) => String(el.computedStyleMap().get(size)) === '0px');
}

/**
 * Overflow does not clip a positioned descendant that is placed against an outer box.
 * @param {Element} el
 * @param {boolean} floats
 */
function holdsEscapee(el, floats) {
  return [...childrenOf(el)].some((child) => {
    if (!(child instanceof HTMLElement)) return false;
    const { position } = getComputedStyle(child);
    return position === 'fixed' || (position === 'absolute' && !floats && child.offsetParent !== el);
  });
}

/**
 * @param {Element} el
 * @param {DOMRect} box
 */
function isOffPage(el, box) {
  if (box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight) return false;
  if (staysWithViewport(el)) return true;
  // Whatever was merely scrolled out of view can be scrolled back.
  let { right, bottom } = box;
  closest(el, (up) => {
    right += up.scrollLeft;
    bottom += up.scrollTop;
    return false;
  });
  return bottom <= 0 || (right <= 0 && getComputedStyle(document.documentElement).direction !== 'rtl');
}

/**
 * Reports whether el is fixed to the viewport, itself or by a box around it with nothing between that scrolls.
 * @param {Element} el
 */
function staysWithViewport(el) {
  const scrolls = (/** @type {Element} */ box) => box !== el && getComputedStyle(box).overflow !== 'visible';
  const holder = closest(el, (up) => scrolls(up) || getComputedStyle(up).position === 'fixed');
  return !!holder && !scrolls(holder) && !(holder instanceof HTMLElement && holder.offsetParent);
}

/**
 * Reports whether a box is cut down to nothing, as for screen readers alone.
 * @param {CSSStyleDeclaration} style
 */
export function isClippedAway({ position, clip, clipPath }) {
  const floats = position === 'absolute' || position === 'fixed';
  return (floats && /^rect\((0|1)px, (0|1)px, (0|1)px/.test(clip)) || /^(inset\((50|100)%\)|circle\(0(px|%))/.test(clipPath);
}

/**
 * Reports whether a transparent element is fading in, or will once it is scrolled to.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} justLoaded whether those in view may still be waiting for their turn
 */
export function isAboutToShow(el, style, justLoaded) {
  if (isAnimating(el)) return true;
  if (isFloating(el) || !(justLoaded || el.getBoundingClientRect().top > innerHeight)) return false;
  const fades = /opacity|all/.test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
  return fades || style.transform !== 'none' || style.animationName !== 'none' || el.querySelector('main,h1') !== null;
}

/**
 * Reports whether el's overflow applies to the viewport, not to its own box.
 * @param {Element} el
 */
export function isViewportBox(el) {
  const root = document.documentElement;
  return el === root || (el === document.body && getComputedStyle(root).overflow === 'visible');
}

/**
 * Reports whether node is drawn with some area. A transparent node counts.
 * @param {Node} node
 */
export function isRendered(node) {
  const el = elementOf(node);
  if (el instanceof HTMLOptionElement && el.closest('select')) return isRendered(/** @type {Element} */ (el.closest('select')));
  if (el instanceof HTMLAreaElement) return rectsOf(el).length > 0;
  const boxed = closest(el, (up) => getComputedStyle(up).display !== 'contents');
  return !!el && !!boxed && boxed.checkVisibility() && getComputedStyle(el).visibility === 'visible' && rectsOf(node).length > 0;
}

/**
 * Reports whether node is rendered, and not folded or moved away by a box around it.
 * @param {Node} node
 */
export function isVisible(node) {
  return isRendered(node) && !closest(node, (el) => {
    const { display, position, overflow, opacity, pointerEvents } = getComputedStyle(el);
    if (opacity === '0' && pointerEvents === 'none') return true;
    if (isInline(display) || (position === 'static' && overflow === 'visible')) return false;
    return concealmentOf(el, position, overflow) >= Concealment.offPage;
  });
}
