// Holds one document against every accessibility rule.
import { elementById, encloses, idOf } from '../world/element/dom.js';
import { forgetLabels } from '../world/element/names.js';
import { ATTRIBUTE_RULES } from './attributes.js';
import { CLEAR } from './colour.js';
import { CONTRAST_RULES } from './contrast.js';
import { asDrawn } from './drawn.js';
import { KEYBOARD_RULES } from './keyboard.js';
import { MARKUP_RULES } from './markup.js';
import { NAMING_RULES } from './naming.js';
import { STRUCTURE_RULES } from './structure.js';
import { Survey } from './subjects.js';

const STINT_MS = 3000;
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

/** The audit under way. @type {ReturnType<typeof auditOf> | undefined} */
let underWay;

/**
 * Checks a subject at each step, and returns the frames to check next.
 * @param {number} scopeId
 * @param {Colour | null} canvas
 * @param {boolean} unspoken
 */
function* auditOf(scopeId, canvas, unspoken) {
  forgetLabels();
  const scope = elementById(scopeId);
  const survey = new Survey(window === top ? pageCanvas() : canvas);
  const frames = [];
  for (const subject of survey.subjects) {
    if ((!subject.usable && subject.parent) || (scopeId && !(scope && encloses(scope, subject.el))) || !subject.el.isConnected) continue;
    yield RULES.flatMap((rule) => breachOf(rule, subject, unspoken) ?? []);
    if (subject.tag !== 'iframe' && subject.tag !== 'frame') continue;
    frames.push({ id: idOf(subject.el), canvas: asDrawn(subject, CLEAR)?.ground, unspoken: unspoken || subject.unspoken });
  }
  return frames;
}

/**
 * Returns the ids of the rules.
 * @param {number} scopeId the element to keep within, or 0
 * @param {Colour | null} canvas for a frame, the colour behind it
 * @param {boolean} unspoken whether a frame is aria-hidden
 */
export function beginAudit(scopeId, canvas, unspoken) {
  underWay = auditOf(scopeId, canvas, unspoken);
  return RULES.map(({ id }) => id);
}

/** Goes on with the audit for a while, since a page that is silent for long counts as stuck. Mirrors audit.progress. */
export function continueAudit() {
  const breaches = [];
  for (const until = performance.now() + STINT_MS; underWay && performance.now() < until; ) {
    const step = underWay.next();
    if (step.done) {
      underWay = undefined;
      return { breaches, frames: step.value, done: true };
    }
    breaches.push(...step.value);
  }
  return { breaches, done: !underWay };
}
