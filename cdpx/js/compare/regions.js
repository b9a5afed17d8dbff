// Which elements a changed part of a picture belongs to.
import { isDisplayed } from '../world/element/basics.js';
import { childrenOf, encloses, idOf, shadowOf } from '../world/element/dom.js';
import { isControl } from '../world/element/roles.js';

/** A shadow or an outline lies a little outside its box. */
const REACH_PX = 4;

/**
 * Returns the elements that show something of their own in each area, those that fill most of it first.
 * Where there is none, it is the smallest box around the area.
 * @param {import('../world/screen/shown.js').Area[]} areas
 * @param {number} most
 */
export function elementsInAreas(areas, most) {
  const boxes = drawnBoxes();
  return areas.map((area) => {
    const sized = boxes.map(({ el, box }) => ({ el, shared: sharedSize(box, area), size: box.width * box.height }))
      .filter(({ shared }) => shared > 0);
    const whole = (area.right - area.left) * (area.bottom - area.top);
    const fitting = sized.filter(({ shared }) => shared >= 0.9 * whole).reverse().sort((a, b) => a.size - b.size);
    // A box that the change just fills has changed itself, whatever it holds.
    if (fitting.length && fitting[0].size <= 1.2 * whole) return [idOf(controlAround(fitting[0].el, fitting))];
    const own = sized.filter(({ el }) => showsOwnContent(el)).sort((a, b) => b.shared - a.shared).slice(0, 10 * most);
    const controls = sized.filter(({ el }) => isControl(el));
    const named = new Set((own.length ? own : fitting.slice(0, 1)).map(({ el }) => controlAround(el, controls)));
    return [...named].slice(0, most).map(idOf);
  });
}

function drawnBoxes() {
  const boxes = [];
  for (const waiting = [/** @type {Element} */ (document.documentElement)]; waiting.length; ) {
    const el = /** @type {Element} */ (waiting.pop());
    if (isDisplayed(el)) boxes.push({ el, box: el.getBoundingClientRect() });
    if (el instanceof SVGSVGElement || (!el.firstElementChild && !shadowOf(el) && el.localName !== 'slot')) continue;
    for (const child of childrenOf(el)) if (child instanceof Element) waiting.push(child);
  }
  return boxes;
}

/**
 * @param {DOMRect} box
 * @param {import('../world/screen/shown.js').Area} area
 */
function sharedSize(box, area) {
  const across = (/** @type {number} */ reach) => Math.min(box.right + reach, area.right) - Math.max(box.left - reach, area.left);
  const down = (/** @type {number} */ reach) => Math.min(box.bottom + reach, area.bottom) - Math.max(box.top - reach, area.top);
  return across(0) > 0 && down(0) > 0 ? across(REACH_PX) * down(REACH_PX) : 0;
}

/** @param {Element} el */
function showsOwnContent(el) {
  return el.matches('img,svg,canvas,video,iframe') || isControl(el)
    || [...childrenOf(el)].some((child) => child instanceof Text && child.data.trim());
}

/**
 * The words of a button are known by the button.
 * @param {Element} el
 * @param {{el: Element}[]} candidates
 */
function controlAround(el, candidates) {
  return candidates.find((other) => isControl(other.el) && encloses(other.el, el))?.el ?? el;
}
