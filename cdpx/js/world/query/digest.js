// A document as plain text, links and headings.
import { descendants, squeeze } from '../element/dom.js';
import { renderedText } from '../read/text.js';

const MOST_HEADINGS = 20;
const LONGEST_LINK_TEXT = 200;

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
