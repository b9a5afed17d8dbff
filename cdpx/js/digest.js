// A document as plain text, links and headings.
import { isInline } from './basics.js';
import { childrenOf, descendants, shadowOf, squeeze } from './dom.js';

const MOST_HEADINGS = 20;
const LONGEST_LINK_TEXT = 200;

/**
 * Like innerText, but through shadow roots.
 * @param {Element} el
 */
export function renderedText(el) {
  const composed = [el, ...el.querySelectorAll('*')].some((inner) => shadowOf(inner) || inner.localName === 'slot');
  return squeeze(el instanceof HTMLElement && !composed ? el.innerText : composedText(el));
}

/**
 * @param {Element} el
 * @returns {string}
 */
function composedText(el) {
  const { display, visibility } = getComputedStyle(el);
  if (el.localName === 'br') return ' ';
  if (el.localName === 'textarea' || (display !== 'contents' && !el.checkVisibility())) return '';
  /** @param {Node} child */
  const textOf = (child) => {
    if (child instanceof Element) return composedText(child);
    return child instanceof Text && visibility === 'visible' ? child.data : '';
  };
  const text = [...childrenOf(el)].map(textOf).join('');
  return isInline(display) ? text : ` ${text} `;
}

/**
 * Mirrors query.Digest.
 * @param {number} mostLinks
 */
export function digest(mostLinks) {
  const all = [...descendants(document)];
  /** @param {string} css */
  const matching = (css) => all.filter((el) => el.matches(css));
  const links = matching('a[href]');
  return {
    url: location.href,
    title: document.title,
    text: renderedText(document.body ?? document.documentElement),
    totalLinks: links.length,
    links: links.slice(0, mostLinks).map((link) => ({
      text: (renderedText(link) || squeeze(link.textContent) || squeeze(link.getAttribute('aria-label'))).slice(0, LONGEST_LINK_TEXT),
      href: link instanceof HTMLAnchorElement ? link.href : link.getAttribute('href'),
    })),
    headings: matching('h1,h2,h3').slice(0, 10 * MOST_HEADINGS).map(renderedText).filter(Boolean).slice(0, MOST_HEADINGS),
    forms: {
      forms: matching('form').length,
      hasFormLikeInputs: matching('input:not([type=hidden]),select,textarea,[contenteditable]:not([contenteditable=false])').length > 0,
      requiredFields: matching('[required],[aria-required=true]').length,
    },
  };
}
