// The page as HTML for extractors that know a site: what is on show, with live values and uids.
import { isLaidOut, isTextField } from '../element/basics.js';
import { childrenOf, elementById, isText } from '../element/dom.js';
import { wordSet } from '../element/roles.js';
import { isSecret } from '../element/states.js';

const UNREAD_TAGS = wordSet('style link template noscript svg iframe');
/** Go's parser refuses a document much deeper than this. */
const DEEPEST_MARKUP = 400;
const UID_ATTRIBUTE = 'data-skiff-uid';

/** @param {Element} el */
function belongsInMarkup(el) {
  if (el instanceof HTMLScriptElement) return el.type === 'application/ld+json';
  if (UNREAD_TAGS.has(el.localName)) return false;
  // A closed list still says what it offers.
  return isLaidOut(el) || el === document.head || el.closest('select,[role=listbox]') !== null;
}

/**
 * Mirrors query.Markup.
 * @param {Record<string, string>} uidsById
 */
export function markup(uidsById) {
  const uids = new Map(Object.entries(uidsById).map(([id, uid]) => [elementById(Number(id)), uid]));
  // Nothing loads or runs in a document with no window.
  const inert = document.implementation.createHTMLDocument();
  /** @type {(el: Element, depth: number) => Element} */
  const copyOf = (el, depth) => {
    const copy = inert.importNode(el, false);
    for (const name of ['style', 'src', 'srcset', UID_ATTRIBUTE]) copy.removeAttribute(name);
    const uid = uids.get(el);
    if (uid) copy.setAttribute(UID_ATTRIBUTE, uid);
    if (isTextField(el)) {
      copy.setAttribute('value', isSecret(el) ? '' : el.value);
      return copy;
    }
    for (const child of depth < DEEPEST_MARKUP ? childrenOf(el) : []) {
      if (isText(child)) copy.append(child.data);
      else if (child instanceof Element && belongsInMarkup(child)) copy.append(copyOf(child, depth + 1));
    }
    return copy;
  };
  return { url: document.baseURI, html: copyOf(document.documentElement, 0).outerHTML.toWellFormed() };
}
