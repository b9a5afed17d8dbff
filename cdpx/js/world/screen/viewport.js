// Where the viewport lies in the page, and keeping it so while a picture is taken.
import { nextFrame } from '../act/activity.js';
import { pageScroller } from '../element/basics.js';

/** The visual viewport leaves out a scroll bar. Any narrower, and a phone is showing only part of the page's width. */
const WIDEST_SCROLL_BAR = 24;

/** Returns where the viewport lies in the page, in CSS pixels. Mirrors read.Viewport. */
export function viewportOf() {
  const page = pageScroller();
  const visual = /** @type {VisualViewport} */ (visualViewport);
  const partial = innerWidth - visual.width > WIDEST_SCROLL_BAR;
  const leftwards = getComputedStyle(document.body ?? page).direction === 'rtl';
  return {
    // A right-to-left page counts its scroll position from its right edge.
    x: visual.pageLeft + (leftwards ? page.scrollWidth - page.clientWidth : 0),
    y: visual.pageTop,
    width: partial ? Math.round(visual.width) : innerWidth,
    height: partial ? Math.round(visual.height) : innerHeight,
    pan: { x: visual.offsetLeft, y: visual.offsetTop },
    pageWidth: Math.max(page.scrollWidth, innerWidth),
    pageHeight: Math.max(page.scrollHeight, innerHeight),
    pixelRatio: devicePixelRatio,
  };
}

/** @type {{sheet: CSSStyleSheet, left: number, top: number} | null} */
let beforeCapture = null;

/**
 * To draw past the viewport, Chrome drops the page's scroll bar, which shifts the layout,
 * and forgets to put it back. This trades the bar for a blank of its width, so that nothing moves.
 */
export function holdLayout() {
  const sheet = new CSSStyleSheet();
  const bar = innerWidth - pageScroller().clientWidth;
  const blank = `:root { scrollbar-width: none !important; border-right: ${bar}px solid transparent !important }`;
  if (bar > 0 && bar <= WIDEST_SCROLL_BAR) sheet.replaceSync(blank);
  beforeCapture = { sheet, left: scrollX, top: scrollY };
  document.adoptedStyleSheets.push(sheet);
}

/** Undoes holdLayout, and what the capture did to scroll bars and the scroll position. */
export async function releaseLayout() {
  if (!beforeCapture) return;
  const { sheet, left, top } = beforeCapture;
  beforeCapture = null;
  await nextFrame(); // which brings the browser's own settings back
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  if (scrollX !== left || scrollY !== top) window.scrollTo({ left, top, behavior: 'instant' });
}
