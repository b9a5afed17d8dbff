// What browser_inspect asks about one element.
import { animatedProperties } from '../world/element/basics.js';
import { closest, elementOf, idOf, nodeOf } from '../world/element/dom.js';
import { pixelsText } from './causes.js';
import { whyOverflowing } from './overflow.js';
import { whyCovered, whySwitchedOff } from './unreached.js';
import { whyCutOff, whyNotDrawn } from './unseen.js';

/** @param {number} id */
function inspected(id) {
  const node = nodeOf(id);
  return node && elementOf(node);
}

/**
 * Mirrors inspect.examined.
 * @param {number} id
 */
export function examineElement(id) {
  const el = inspected(id);
  if (!el) return null;
  const undrawn = whyNotDrawn(el);
  const boxed = !undrawn && el.checkVisibility(); // which display: contents is not
  const cutOff = boxed ? whyCutOff(el) : null;
  const off = whySwitchedOff(el);
  const covers = undrawn || off.some(({ text }) => text.startsWith('covered')) ? [] : whyCovered(el);
  const causes = [undrawn, cutOff, ...off, ...covers].filter((cause) => !!cause);
  /** @type {number[]} */
  const lineage = [];
  closest(el, (up) => void lineage.push(idOf(up)));
  return { box: boxText(el), causes, overflows: boxed ? whyOverflowing(el) : [], lineage };
}

/** @param {Element} el */
function boxText(el) {
  if (!el.checkVisibility()) return 'no box';
  const { x, y, width, height } = el.getBoundingClientRect();
  const style = getComputedStyle(el);
  const inView = x + width > 0 && y + height > 0 && x < innerWidth && y < innerHeight;
  const edges = ['margin', 'border-width', 'padding'].filter((name) => style.getPropertyValue(name) !== '0px');
  return [
    `${pixelsText(width)}x${pixelsText(height)} at ${pixelsText(x)},${pixelsText(y)}${inView ? '' : ' (out of view)'}`,
    style.position === 'static' ? style.display : `${style.display}, ${style.position}`,
    ...edges.map((name) => `${name} ${style.getPropertyValue(name)}`),
  ].join('; ');
}

/**
 * Mirrors inspect.computed. A property that the browser does not know has no longhands.
 * @param {number} id
 * @param {string[]} names
 */
export function computedValues(id, names) {
  const el = inspected(id);
  if (!el) return null;
  const style = getComputedStyle(el);
  const animated = el.getAnimations().flatMap(({ effect }) => (effect instanceof KeyframeEffect ? animatedProperties(effect) : []))
    .map((name) => name.replace(/[A-Z]/g, '-$&').toLowerCase());
  const properties = names.map((name) => {
    const scratch = new Image().style;
    scratch.setProperty(name, 'inherit');
    const longhands = [...scratch];
    const value = style.getPropertyValue(name).toWellFormed();
    return { name, value, longhands, animated: longhands.some((own) => animated.includes(own)) };
  });
  return { properties, flow: { writingMode: style.writingMode, direction: style.direction } };
}
