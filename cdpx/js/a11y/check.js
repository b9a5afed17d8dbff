// Holds one document against every accessibility rule.
import { elementById, encloses, idOf } from '../dom.js';
import { forgetLabels } from '../names.js';
import { ATTRIBUTE_RULES } from './attributes.js';
import { asDrawn } from './backdrop.js';
import { CLEAR } from './colour.js';
import { CONTRAST_RULES } from './contrast.js';
import { KEYBOARD_RULES } from './keyboard.js';
import { MARKUP_RULES } from './markup.js';
import { NAMING_RULES } from './naming.js';
import { STRUCTURE_RULES } from './structure.js';
import { Survey } from './subjects.js';

const RULES = [...NAMING_RULES, ...ATTRIBUTE_RULES, ...STRUCTURE_RULES, ...KEYBOARD_RULES, ...CONTRAST_RULES, ...MARKUP_RULES];

/** @returns {Colour} */
function pageCanvas() {
  const declared = getComputedStyle(document.documentElement).colorScheme;
  const schemes = declared === 'normal' ? document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '' : declared;
  const dark = schemes.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/**
 * Mirrors audit.breach.
 * @param {import('./subjects.js').Rule} rule
 * @param {import('./subjects.js').Subject} subject
 * @param {boolean} unspoken
 */
function breachOf({ id, impact, check, blames, blamesRole, unspokenToo }, subject, unspoken) {
  const problem = (unspokenToo || !(unspoken || subject.unspoken)) && check(subject);
  if (!problem) return null;
  const el = (blames && document.querySelector(blames)) || subject.el;
  return { rule: id, impact, id: idOf(el), problem, unlessRole: !!blamesRole && subject.hasUnreadableRole };
}

/**
 * Returns what breaks the rules, and the frames to check next. Mirrors audit.checked.
 * @param {number} scopeId the element to keep within, or 0
 * @param {Colour | null} canvas for a frame, the colour behind it
 * @param {boolean} unspoken whether a frame is aria-hidden
 */
export function checkAccessibility(scopeId, canvas, unspoken) {
  forgetLabels();
  const scope = elementById(scopeId);
  const survey = new Survey(window === top ? pageCanvas() : canvas);
  const subjects = survey.subjects.filter(({ el, usable, parent }) => (usable || !parent) && (!scopeId || (scope && encloses(scope, el))));
  const breaches = RULES.flatMap((rule) => subjects.flatMap((subject) => breachOf(rule, subject, unspoken) ?? []));
  const frames = subjects.filter(({ tag }) => tag === 'iframe' || tag === 'frame')
    .map((frame) => ({ id: idOf(frame.el), canvas: asDrawn(frame, CLEAR)?.ground, unspoken: unspoken || frame.unspoken }));
  return { rules: RULES.map(({ id }) => id), breaches, frames };
}
