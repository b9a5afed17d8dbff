// What every answer about an element is made of.
import { idOf } from '../world/element/dom.js';

/**
 * One thing that is wrong with an element. Mirrors inspect.cause.
 * @typedef {object} Cause
 * @property {string} text in which % stands for the culprit
 * @property {number} culprit
 * @property {string[]} properties the culprit's, whose rules explain it
 */

/**
 * @param {string} text
 * @param {Element} culprit
 * @param {string[]} properties
 * @returns {Cause}
 */
export function causeIn(text, culprit, ...properties) {
  return { text, culprit: idOf(culprit), properties };
}

/** @param {number} length */
export function pixelsText(length) {
  return String(Math.round(length * 10) / 10);
}
