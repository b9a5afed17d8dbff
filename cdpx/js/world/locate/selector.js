// Playwright's selector dialect: CSS that pierces shadow roots, text=, xpath=,
// role=, nth=, visible=, >>, :has-text(), :text(), :text-is() and :visible. Also its locators, such as getByLabel('City').
import { isDisplayed } from '../element/basics.js';
import { followSteps } from './chain.js';
import { childrenOf, closest, descendants, elementOf, isText, parentOf, squeeze } from '../element/dom.js';
import { innermostWithText } from './find.js';
import { locatorSteps } from './locators.js';
import { forgetLabels, nameOf } from '../element/names.js';
import { askedRole, wordSet } from '../element/roles.js';
import { isDisabled, statesOf } from '../element/states.js';
import { isVisible } from '../element/visibility.js';

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
const EXTRA_PSEUDO = /:(visible(?![\w-])|(has-text|text-is|text)\()/;
const ROLE_FILTER = new RegExp(`\\[\\s*([\\w-]+)\\s*(?:(\\*?=)\\s*(${QUOTED}|/.*?/\\w*|[^\\]\\s]+)\\s*([is])?)?\\s*\\]`, 'g');
const ROLE_FILTER_KEYS = wordSet('name checked disabled expanded level pressed selected include-hidden');

/**
 * Returns the elements that selector matches, in document order. Throws a
 * SyntaxError or a DOMException if it is not valid.
 * @param {string} selector
 * @param {ParentNode} scope
 * @returns {Element[]}
 */
export function selectAll(selector, scope = document) {
  const steps = locatorSteps(selector);
  if (steps) {
    forgetLabels();
    return followSteps(steps, scope);
  }
  let found = /** @type {ParentNode[]} */ ([scope]);
  for (const step of splitOutside(selector, /^>>/)) {
    const [, engine = impliedEngine(step), body = step] = /^([a-z-]+)\s*=\s*([^]*)$/.exec(step) ?? [];
    if (!body) throw new SyntaxError('a part of it is empty');
    if (engine === 'nth' && !/^-?\d+$/.test(body)) throw new SyntaxError('nth= takes a whole number, counted from 0');
    if (engine === 'visible' && !/^(true|false)$/.test(body)) throw new SyntaxError('visible= takes true or false');
    if (engine === 'nth') found = found.slice(Number(body), Number(body) + 1 || undefined);
    else if (engine === 'visible') found = found.filter((el) => isVisible(el) === (body === 'true'));
    else if (!found.length) runEngine(engine, body, document.createElement('div')); // only to see that it is valid
    else found = [...new Set(found.flatMap((parent) => runEngine(engine, body, parent)))];
  }
  return found.filter((el) => el instanceof Element);
}

/**
 * Returns why a selector is not valid, and rethrows any other error.
 * @param {unknown} error
 */
export function selectorProblem(error) {
  if (!(error instanceof SyntaxError || error instanceof DOMException)) throw error;
  return error.message.replace(/^Failed to execute [^:]*: /, '');
}

/** @param {string} step */
function impliedEngine(step) {
  if (/^\(*(\/|\.\.|\.\/)/.test(step)) return 'xpath';
  return /^["']/.test(step) ? 'text' : 'css';
}

/**
 * @param {string} engine
 * @param {string} body
 * @param {ParentNode} scope
 * @returns {Element[]}
 */
function runEngine(engine, body, scope) {
  switch (engine) {
    case 'css': return byCSS(body, scope);
    case 'text': return byText(textTest(body, /^["']/.test(body)), scope);
    case 'xpath': return byXPath(body, scope);
    case 'role': return byRole(body, scope);
    case 'id': case 'data-testid': case 'data-test-id': case 'data-test':
      return [...descendants(scope)].filter((el) => el.getAttribute(engine) === unquote(body));
    default: throw new SyntaxError(`"${engine}=" is no selector engine; use css=, text=, xpath= or role=`);
  }
}

/**
 * Splits text at each separator that is outside quotes, brackets and parentheses.
 * @param {string} text
 * @param {RegExp} separator anchored at the start
 */
function splitOutside(text, separator, keep = false) {
  const parts = [''];
  let [depth, quote] = [0, ''];
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    const match = !depth && !quote && separator.exec(text.slice(i, i + 40));
    if (match) {
      parts.push(...(keep ? [match[0]] : []), '');
      i += match[0].length - 1;
      continue;
    }
    // In bare text, as in text=it's, quotes and brackets are only letters.
    const bare = /^\s*text\s*=\s*[^\s"']/.test(parts[parts.length - 1]);
    // The blank that ends a hexadecimal escape, as in #\31 st, is no combinator.
    const piece = /^\\(?:[0-9a-f]{1,6} ?|[^])/i.exec(text.slice(i, i + 8))?.[0] ?? char;
    parts[parts.length - 1] += piece;
    i += piece.length - 1;
    if (bare) continue;
    if (quote) quote = char === quote ? '' : quote;
    else if (char === '"' || char === "'") quote = char;
    else depth += Number('(['.includes(char)) - Number(')]'.includes(char));
  }
  return parts.map((part) => part.trim());
}

/** @param {string} text */
function unquote(text) {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
}

/**
 * @param {string} pattern text, quoted text or a /regular expression/
 * @param {boolean} exact
 * @returns {(text: string) => boolean}
 */
function textTest(pattern, exact) {
  const [, source, flags] = /^\/(.+)\/([imsu]*)$/s.exec(pattern) ?? [];
  return patternTest({ text: source ?? unquote(pattern), exact, flags });
}

/**
 * @param {TextPattern} pattern
 * @returns {(text: string) => boolean}
 */
export function patternTest({ text, exact, flags }) {
  if (flags !== undefined) {
    const compiled = new RegExp(text, flags.replace(/[gy]/g, ''));
    return (seen) => compiled.test(seen) || compiled.test(squeeze(seen));
  }
  const wanted = squeeze(text);
  return exact ? (seen) => squeeze(seen) === wanted : (seen) => squeeze(seen).toLowerCase().includes(wanted.toLowerCase());
}

/**
 * @param {(text: string) => boolean} test
 * @param {ParentNode} scope
 */
export function byText(test, scope) {
  /** @type {Set<Element | null>} */
  const found = new Set();
  const top = scope instanceof Element ? scope : document.documentElement;
  innermostWithText(top, test, (node) => found.add(closest(node, (el) => el.localName !== 'slot')));
  return [...found].filter((el) => el !== null);
}

/**
 * @param {string} path
 * @param {ParentNode} scope
 */
function byXPath(path, scope) {
  const relative = scope !== document && path.startsWith('/') ? `.${path}` : path;
  if (document.evaluate(relative, document.createElement('div')).resultType < XPathResult.UNORDERED_NODE_ITERATOR_TYPE) {
    throw new SyntaxError('the XPath gives a value, not elements');
  }
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  return nodes.map((node) => node && elementOf(node)).filter((el) => el !== null);
}

/**
 * The outline leaves an icon font's glyphs out of a name, so it fits with or without them.
 * @param {(name: string) => boolean} fits
 * @param {string} name
 */
export function fitsName(fits, name) {
  return fits(name) || fits(name.replace(/\s*\p{Co}+\s*/gu, ' ').trim());
}

/**
 * @param {string} query such as button[name="Save"][pressed]
 * @param {ParentNode} scope
 */
function byRole(query, scope) {
  const written = query.replace(ROLE_FILTER, '').trim().toLowerCase();
  if (!/^[a-z-]+$/.test(written)) throw new SyntaxError('write a role as role=button[name="Save"]');
  const filters = [...query.matchAll(ROLE_FILTER)].map(([, key, operator, value = 'true', flag]) => ({ key, operator, value, flag }));
  const states = filters.filter(({ key }) => key !== 'name' && key !== 'include-hidden');
  const hiddenToo = filters.some(({ key }) => key === 'include-hidden');
  const names = filters.filter(({ key }) => key === 'name').map(nameFilterTest);
  const test = roleTest(written, states.map(({ key, value }) => [key, unquote(value)]),
    (el, role) => (hiddenToo || isDisplayed(el)) && names.every((fits) => fitsName(fits, nameOf(el, role))));
  if (filters.some(({ key }) => !ROLE_FILTER_KEYS.has(key))) throw new SyntaxError(`a role takes only ${[...ROLE_FILTER_KEYS].join(', ')}`);
  forgetLabels();
  return [...descendants(scope)].filter(test);
}

/**
 * @param {{operator: string, value: string, flag: string}} filter
 * @returns {(name: string) => boolean}
 */
function nameFilterTest({ operator, value, flag }) {
  if (value.startsWith('/') || operator === '*=') return textTest(value, false);
  const wanted = squeeze(unquote(value));
  return (name) => (flag === 's' ? name === wanted : name.toLowerCase() === wanted.toLowerCase());
}

/**
 * Returns the test behind role= and getByRole, which differ only in what they take for hidden and for a name.
 * @param {string} asked
 * @param {[string, unknown][]} states
 * @param {(el: Element, role: string) => boolean} shownAndNamed
 * @returns {(el: Element) => boolean}
 */
export function roleTest(asked, states, shownAndNamed) {
  const { role, has } = askedRole(asked);
  /** @type {(el: Element, key: string) => unknown} */
  const stateOf = (el, key) => (key === 'disabled' ? isDisabled(el) : statesOf(el, role)[/** @type {keyof States} */ (key)] ?? false);
  return (el) => has(el) && states.every(([key, value]) => String(stateOf(el, key)) === String(value)) && shownAndNamed(el, role);
}

/**
 * @param {string} css
 * @param {ParentNode} scope
 */
function byCSS(css, scope) {
  const reachesSiblings = splitOutside(css, /^,/).some((part) => /^(:scope\s*)?[+~]/.test(part));
  const all = [...descendants((reachesSiblings && scope.parentNode) || scope)];
  const pierces = all.some((el) => el.getRootNode() !== scope.getRootNode());
  const rooted = splitOutside(css, /^,/).map((part) => (/^[>+~]/.test(part) ? `:scope ${part}` : part));
  if (!pierces && !reachesSiblings && !EXTRA_PSEUDO.test(css)) return [...scope.querySelectorAll(rooted.join(','))];
  const tests = rooted.map((part) => complexTest(part, scope));
  return all.filter((el) => tests.some((test) => test(el)));
}

/**
 * Compiles a selector with combinators into a test that steps out of shadow roots.
 * @param {string} css
 * @param {ParentNode} scope
 * @returns {(el: Element) => boolean}
 */
function complexTest(css, scope) {
  // Compounds at even places, with the combinators between them.
  const parts = splitOutside(css, /^(\s*[>+~]\s*|\s+)/, true);
  const compounds = parts.map((part, i) => (i % 2 ? () => true : compoundTest(part, scope)));
  // Without a memory of failures, each further combinator multiplies the ancestors tried.
  const failed = parts.map(() => new WeakSet());
  /** @type {(el: Element, at: number) => boolean} */
  const matches = (el, at) => {
    if (failed[at].has(el) || !compounds[at](el)) return false;
    if (at === 0) return true;
    const combinator = parts[at - 1];
    /** @type {(from: Element) => Element | null} */
    const step = /[+~]/.test(combinator) ? (from) => from.previousElementSibling : (from) => from.parentElement ?? parentOf(from);
    for (let other = step(el); other; other = /[>+]/.test(combinator) ? null : step(other)) if (matches(other, at - 2)) return true;
    failed[at].add(el);
    return false;
  };
  return (el) => matches(el, parts.length - 1);
}

/**
 * @param {string} compound
 * @param {ParentNode} scope
 * @returns {(el: Element) => boolean}
 */
function compoundTest(compound, scope) {
  if (compound === ':scope') return (el) => el === (scope instanceof Element ? scope : document.documentElement);
  if (!compound) throw new SyntaxError('a combinator has nothing beside it');
  /** @type {((el: Element) => boolean)[]} */
  const extras = [];
  let native = '';
  for (const [i, piece] of splitOutside(compound, /^:/).entries()) {
    // A class, id or attribute may follow the pseudo-class.
    const [pseudo, rest] = i ? splitPseudo(piece) : ['', piece];
    const [, name, argument = ''] = /^([\w-]+)(?:\(([^]*)\))?$/.exec(pseudo) ?? [];
    if (/^(has|not|is)$/.test(name) && (name === 'has' || EXTRA_PSEUDO.test(argument))) extras.push(nestedTest(name, argument, scope));
    else if (pseudo === 'visible') extras.push(isVisible);
    else if (/^(has-text|text-is|text)$/.test(name) && argument) extras.push(pseudoTest(name, argument.trim()));
    else if (i) native += `:${pseudo}`;
    native += rest;
  }
  document.documentElement.matches(native || '*'); // throws now, even if no element is ever tested
  return (el) => el.matches(native || '*') && extras.every((test) => test(el));
}

/**
 * Splits what follows a colon into the pseudo-class and whatever comes after it.
 * @param {string} piece
 */
function splitPseudo(piece) {
  const [pseudo] = splitOutside(piece, /^[.#[]/);
  return [pseudo, piece.slice(pseudo.length)];
}

/**
 * @param {string} name has, not or is
 * @param {string} css
 * @param {ParentNode} scope
 * @returns {(el: Element) => boolean}
 */
function nestedTest(name, css, scope) {
  if (name === 'has') {
    byCSS(css, document.createElement('div')); // throws now, even if no element is ever tested
    return (el) => byCSS(css, el).length > 0;
  }
  const tests = splitOutside(css, /^,/).map((part) => complexTest(part, scope));
  return (el) => tests.some((test) => test(el)) === (name === 'is');
}

/**
 * @param {string} name
 * @param {string} argument
 * @returns {(el: Element) => boolean}
 */
function pseudoTest(name, argument) {
  const test = textTest(argument, name === 'text-is');
  return name === 'has-text' ? (el) => test(squeeze(deepText(el))) : (el) => byText(test, el).includes(el);
}

/**
 * Like textContent, but through shadow roots and without scripts and styles.
 * @param {Node} node
 * @returns {string}
 */
export function deepText(node) {
  if (!(node instanceof Element)) return isText(node) ? node.data : '';
  if (node instanceof HTMLInputElement && /^(button|submit|reset)$/.test(node.type)) return node.value;
  return /^(script|style|head)$/.test(node.localName) ? '' : [...childrenOf(node)].map(deepText).join('');
}
