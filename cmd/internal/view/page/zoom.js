// How large the picture is drawn, and which part of it shows. None of this reaches the tab.
/** @import { Point, Pointer } from './types.d.ts' */
import { part } from './dom.js';
import { canvas } from './picture.js';

/** The box in which an enlarged picture scrolls. */
export const frame = part('frame', HTMLElement);
const button = part('zoom', HTMLButtonElement);

const MOST_ZOOM = 8;
const LEAST_BUTTON_ZOOM = 1.5;

/** At 1, the whole picture shows. */
export let zoom = 1;

/**
 * Returns a point of the window in shares of the picture's sides.
 * @param {Pointer} at
 * @returns {Point}
 */
export function onPicture({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
}

/** @param {number} wanted */
export function setZoom(wanted) {
  zoom = Math.min(Math.max(wanted, 1), MOST_ZOOM);
  frame.style.setProperty('--zoom', String(zoom));
  frame.classList.toggle('zoomed', zoom > 1);
  frame.tabIndex = zoom > 1 ? 0 : -1; // for the arrow keys
  button.ariaPressed = String(zoom > 1);
}

/**
 * Zooms, and brings a spot of the picture to a point of the window.
 * @param {number} wanted
 * @param {Point} spot
 * @param {Pointer} at
 */
export function zoomAt(wanted, spot, { clientX, clientY }) {
  setZoom(wanted);
  const box = canvas.getBoundingClientRect();
  frame.scrollBy(box.left + spot.x * box.width - clientX, box.top + spot.y * box.height - clientY);
}

/**
 * Scrolls an enlarged picture as far as it goes, and returns the pixels that are left over.
 * @param {Point} by
 * @returns {Point}
 */
export function pan(by) {
  const x = Math.min(Math.max(by.x, -frame.scrollLeft), frame.scrollWidth - frame.clientWidth - frame.scrollLeft);
  const y = Math.min(Math.max(by.y, -frame.scrollTop), frame.scrollHeight - frame.clientHeight - frame.scrollTop);
  frame.scrollBy(x, y);
  return { x: by.x - x, y: by.y - y };
}

/** Switches between the whole picture and its middle at full size. */
export function toggleZoom() {
  const wanted = zoom > 1 ? 1 : Math.max(canvas.width / canvas.offsetWidth, LEAST_BUTTON_ZOOM);
  const { left, top, width, height } = frame.getBoundingClientRect();
  zoomAt(wanted, { x: 0.5, y: 0.5 }, { clientX: left + width / 2, clientY: top + height / 2 });
}
