// Rules for the document as a whole, and for plain HTML attributes.

/** @import { Rule, Subject } from './subjects.js' */

/** WCAG counts a limit of more than 20 hours as none. */
const LONGEST_TIME_LIMIT_S = 20 * 60 * 60;
const LANGUAGE_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
/** The spacing, in ems, that WCAG lets a reader ask for. */
const READERS_SPACING = Object.entries({ 'letter-spacing': 0.12, 'word-spacing': 0.16, 'line-height': 1.5 });
/** Pages write these for "off", and browsers fill in nothing for them. */
const MEANT_AS_OFF = /^(none|false|true|disabled|enabled|undefined|null|xon|xoff)$/;

/**
 * @param {string} id
 * @param {Rule['impact']} impact
 * @param {string} blames
 * @param {(el: Element) => string | false} check
 * @returns {Rule}
 */
function pageRule(id, impact, blames, check) {
  /** @param {Subject} subject */
  const checkPage = ({ parent }) => {
    const el = !parent && window === top && document.querySelector(blames);
    return el && check(el);
  };
  return { id, impact, blames, check: checkPage };
}

/**
 * The browser knows every code of two letters, but only some of the thousands with three.
 * @param {Element} el
 */
function unknownLanguage(el) {
  const [code] = el.getAttribute('lang')?.trim().toLowerCase().split('-') ?? [];
  const isCode = /^[a-z]{3}$/.test(code) || (/^[a-z]{2}$/.test(code) && LANGUAGE_NAMES.of(code));
  return !!code && !isCode && 'has a lang that is no language code';
}

/** @param {Element} meta */
function timedRefresh(meta) {
  const seconds = parseInt(meta.getAttribute('content') ?? '');
  return seconds > 0 && seconds <= LONGEST_TIME_LIMIT_S && `reloads or leaves the page after ${seconds} s`;
}

/** @param {Element} meta */
function forbiddenZoom(meta) {
  const content = meta.getAttribute('content')?.toLowerCase() ?? '';
  const capped = Number(/maximum-scale\s*=\s*([\d.]+)/.exec(content)?.[1]) < 2;
  return (capped || /user-scalable\s*=\s*(no|0)\b/.test(content)) && 'keeps people from zooming';
}

/** @param {Subject} subject */
function unknownAutocomplete({ el, aria }) {
  const written = el.getAttribute('autocomplete')?.trim().toLowerCase();
  if (!written || MEANT_AS_OFF.test(written) || aria.get('disabled') === 'true' || aria.get('readonly') === 'true') return false;
  const fillable = el.matches(':is(input,select,textarea):enabled:not([readonly],[type=submit],[type=reset],[type=button])');
  // The browser gives back only a value that it understands.
  return fillable && !(/** @type {HTMLInputElement} */ (el).autocomplete) && 'has an autocomplete value that HTML does not define';
}

/** @param {Subject} subject */
function forcedSpacing({ el, style, texts }) {
  if (!texts.length || !(el instanceof HTMLElement) || !el.hasAttribute('style') || el instanceof HTMLFormElement) return false;
  const size = parseFloat(style.fontSize);
  const wraps = el.offsetHeight >= 2 * (parseFloat(style.lineHeight) || size);
  const forced = READERS_SPACING.find(([property, least]) => el.style.getPropertyPriority(property)
    && (property !== 'line-height' || wraps) && (parseFloat(style.getPropertyValue(property)) || 0) < least * size - 0.01);
  return forced && `sets ${forced[0]} with !important, so that a reader cannot widen it`;
}

/** @type {Rule[]} */
export const MARKUP_RULES = [
  pageRule('document-title', 'serious', 'html', () => !document.title.trim() && 'has no <title>'),
  pageRule('html-has-lang', 'serious', 'html', (html) => !html.getAttribute('lang')?.trim() && 'has no lang attribute'),
  pageRule('meta-refresh', 'critical', 'meta[http-equiv=refresh i]', timedRefresh),
  pageRule('meta-viewport', 'moderate', 'meta[name=viewport i]', forbiddenZoom),
  { id: 'html-lang-valid', impact: 'serious', check: ({ el, parent }) => !parent && unknownLanguage(el) },
  {
    id: 'valid-lang', impact: 'serious',
    check: (subject) => subject.parent && subject.el.hasAttribute('lang') && subject.holdsText() && unknownLanguage(subject.el),
  },
  {
    id: 'aria-hidden-body', impact: 'critical', unspokenToo: true,
    check: ({ tag, unspoken }) => tag === 'body' && unspoken && window === top && 'is aria-hidden, and with it the whole page',
  },
  { id: 'autocomplete-valid', impact: 'serious', check: unknownAutocomplete },
  { id: 'avoid-inline-spacing', impact: 'serious', check: forcedSpacing },
  { id: 'marquee', impact: 'serious', check: ({ tag }) => tag === 'marquee' && 'moves, and cannot be stopped' },
];
