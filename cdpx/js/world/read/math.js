// Formulas as TeX, whether a page typeset them itself or left MathML to the browser.
import { squeeze } from '../element/dom.js';

const FORMULAS = 'math:not(math *), mjx-container:not(:has(math)), script[type^="math/tex"]';
/** How far above its MathML the box of a typeset formula may be. */
const TYPESET_LEVELS = 3;
const DEEPEST_FORMULA = 50;
const ACCENTS = new Map(Object.entries({
  '^': 'hat', 'ˆ': 'hat', '¯': 'bar', '‾': 'bar', '~': 'tilde', '˜': 'tilde', '→': 'vec', '\u20d7': 'vec', '˙': 'dot', '¨': 'ddot',
}));

/**
 * Yields each element that shows a formula, with its TeX.
 * @param {Document | ShadowRoot | Element} scope
 * @returns {Generator<[Element, string]>}
 */
export function* formulasIn(scope) {
  const own = scope instanceof Element && scope.matches(FORMULAS) ? [scope] : [];
  for (const el of [...own, ...scope.querySelectorAll(FORMULAS)]) {
    const host = el.localName === 'script' ? drawnBefore(el) : typesetBox(el);
    // Neither a tag nor a link may start within it, wherever it is written.
    const tex = host && squeeze(sourceOf(el).replaceAll('<', '\\lt ').replaceAll('](', '] (').replace(/`|(?<!\\)\$/g, ''));
    if (host && tex) yield [host, tex];
  }
}

/**
 * MathJax 2 keeps the TeX in a script, just after what it drew.
 * @param {Element} script
 */
function drawnBefore(script) {
  const drawn = script.previousElementSibling;
  return drawn?.className.includes?.('MathJax') ? drawn : null;
}

/**
 * Typesetters hide the MathML from the eye, beside a drawing that they hide from screen readers.
 * @param {Element} math
 */
function typesetBox(math) {
  let box = math;
  for (let level = 0; level < TYPESET_LEVELS && box.parentElement; level++, box = box.parentElement) {
    const inner = box;
    const others = [...box.parentElement.childNodes]
      .filter((node) => node !== inner && (node instanceof Element || node.nodeValue?.trim()));
    if (others.length) return others.every((node) => node instanceof Element && node.ariaHidden === 'true') ? box.parentElement : math;
  }
  return math;
}

/** @param {Element} el */
function sourceOf(el) {
  if (el.localName === 'script') return el.textContent ?? '';
  if (el.localName !== 'math') return el.querySelector('[data-latex]')?.getAttribute('data-latex') ?? '';
  const written = el.querySelector('annotation[encoding$="tex" i]')?.textContent
    ?? el.getAttribute('data-latex') ?? el.getAttribute('alttext');
  return written?.trim().replace(/^\{\\(?:display|text)style (.*)\}$/s, '$1') || texOf(el, 0);
}

/**
 * @param {Element} el some MathML
 * @param {number} depth
 * @returns {string}
 */
function texOf(el, depth) {
  const tag = el.localName;
  if (!el.firstElementChild || depth > DEEPEST_FORMULA) return texOfToken(tag, squeeze(el.textContent));
  const parts = [...el.children].map((child) => texOf(child, depth + 1));
  const [first, second, third] = [0, 1, 2].map((i) => parts[i] ?? '');
  const base = braced(first);
  switch (tag) {
    case 'mfrac':
      return /^0[a-z]*$/.test(el.getAttribute('linethickness') ?? '') ? `{${first}\\atop ${second}}` : `\\frac{${first}}{${second}}`;
    case 'msqrt': return `\\sqrt{${parts.join('')}}`;
    case 'mroot': return `\\sqrt[${second}]{${first}}`;
    case 'mover': return ACCENTS.has(second) ? `\\${ACCENTS.get(second)}{${first}}` : `${base}^${braced(second)}`;
    case 'msup': return `${base}^${braced(second)}`;
    case 'msub': case 'munder': return `${base}_${braced(second)}`;
    case 'msubsup': case 'munderover': return `${base}_${braced(second)}^${braced(third)}`;
    case 'mfenced': return `${el.getAttribute('open') ?? '('}${parts.join(',')}${el.getAttribute('close') ?? ')'}`;
    case 'mtable': return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr': case 'mlabeledtr': return parts.join(' & ');
    case 'semantics': case 'maction': return first;
    case 'mphantom': return '';
    default: return parts.join('');
  }
}

/**
 * @param {string} tag
 * @param {string} text
 */
function texOfToken(tag, text) {
  const escaped = text.replace(/[\u2061-\u2064]/g, '').replace(/[{}#%&_$]/g, '\\$&');
  if (tag === 'mspace') return '\\ ';
  if (tag === 'mtext' && escaped) return `\\text{${escaped}}`;
  return /^\p{L}{2,}$/u.test(escaped) ? `\\mathrm{${escaped}}` : escaped;
}

/** @param {string} tex */
function braced(tex) {
  return [...tex].length === 1 ? tex : `{${tex}}`;
}
