// Facts, text and markup of what a selector matches.
import { elementById, squeeze } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { disclosedValue, roughCut } from './list.js';
import { drawnBounds, wholePixels } from '../act/placement.js';
import { deepText, selectAll, selectorProblem } from '../locate/selector.js';
import { renderedText, wholeText } from '../read/text.js';
import { selectorWriter } from '../locate/unique.js';
import { isVisible } from '../element/visibility.js';
import { disclosedAttribute, disclosedHTML } from '../read/withheld.js';

/**
 * Mirrors query.answered.
 * @template T
 * @param {() => Element[]} select
 * @param {(matches: Element[]) => T} answer
 */
function answerFor(select, answer) {
  let matches;
  try {
    matches = select();
  } catch (error) {
    return { invalid: selectorProblem(error) };
  }
  return { total: matches.length, value: answer(matches) };
}

/**
 * @param {{selector: string, pierce: boolean, offset: number, limit: number, maxText: number, attributes: string[]}} request
 * @param {number} rootId 0 for the whole document
 */
export function queryElements({ selector, pierce, offset, limit, maxText, attributes }, rootId) {
  const root = rootId ? elementById(rootId) : document;
  if (!root) return null;
  return answerFor(() => (!pierce && plainMatches(selector, root)) || selectAll(selector, root), (matches) => ({
    rootSelector: root instanceof Element ? selectorWriter()(root) : '',
    inShadow: matches.length || pierce ? 0 : selectAll(selector, root).length,
    elements: matches.slice(offset, offset + limit).map((el) => {
      const value = disclosedValue(el);
      return {
        found: describe(el),
        tag: el.localName,
        text: roughCut(isVisible(el) ? renderedText(el) : rawText(el), maxText),
        value: value && roughCut(value, maxText),
        attributes: attributes.map((name) => disclosedAttribute(el, name)).map((text) => text && roughCut(text, maxText)),
        bounds: wholePixels(drawnBounds(el), scrollX, scrollY),
        opaque: el.checkVisibility({ opacityProperty: true }) || !el.checkVisibility(),
        checked: stateFlag(el, 'input[type=radio],input[type=checkbox]', 'aria-checked'),
        selected: stateFlag(el, 'option', 'aria-selected'),
      };
    }),
  }));
}

/**
 * Returns null if selector is not plain CSS.
 * @param {string} selector
 * @param {ParentNode} root
 */
function plainMatches(selector, root) {
  try {
    return [...root.querySelectorAll(selector)];
  } catch {
    return null;
  }
}

/**
 * @param {Element} el
 * @param {string} native the elements that have this state of themselves
 * @param {string} attribute how others declare it
 */
function stateFlag(el, native, attribute) {
  if (el.matches(native)) return el.matches(':checked');
  return el.hasAttribute(attribute) ? el.getAttribute(attribute) === 'true' : null;
}

/**
 * Returns el's text, hidden or not. Scripts and styles count only when asked for themselves.
 * @param {Element} el
 */
function rawText(el) {
  if (el.matches('input')) return squeeze(deepText(el)).toWellFormed();
  return el.matches('script,style,head,head *,noscript,desc,title') ? squeeze(el.textContent).toWellFormed() : wholeText(el);
}

/** @param {string} selector */
export function firstText(selector) {
  return answerFor(() => selectAll(selector), ([first]) => (first ? rawText(first) : ''));
}

/**
 * Returns up to limit texts that are not empty, after skipping offset of them.
 * @param {string} selector
 * @param {number} offset
 * @param {number} limit
 * @param {number} maxText
 */
export function everyText(selector, offset, limit, maxText) {
  return answerFor(() => selectAll(selector), (matches) => {
    const texts = [];
    for (const el of matches) {
      const text = rawText(el);
      if (text && texts.push(roughCut(text, maxText)) === offset + limit) break;
    }
    return texts.slice(offset);
  });
}

/** @param {string} selector */
export function firstHTML(selector) {
  return answerFor(() => selectAll(selector), ([first]) => (first ? disclosedHTML(first) : ''));
}
