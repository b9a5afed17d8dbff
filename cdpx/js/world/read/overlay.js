// Consent notices, dialogs and adverts, which lie over or in a page and are no part of what it says.
import { charactersOf } from './parts.js';

const CONSENT_NAME = /cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp\b|sp_message|truste/i;
const CONSENT_WORDS = /cookie|consent|privacy|datenschutz|einwillig|confidentialité|privacidad|куки|クッキー/i;
const ADVERT_NAME = /(^|[^a-z])(ads?|advert(isement|ising)?|adsbygoogle|aswift|adslot)([^a-z]|$)/i;
/** A notice is short. A fixed box with more text is the page itself. */
const LONGEST_NOTICE = 3000;

/** @param {Element} el */
export function isAdvert(el) {
  return ADVERT_NAME.test(['id', 'class', 'title', 'name'].map((name) => el.getAttribute(name)).join(' '));
}

/**
 * Returns "consent" or "dialog" for something that lies over the page, or else "".
 * @param {Part} part
 * @param {string} attributes its own, as HTML
 * @param {string} html inside it
 */
export function overlayKind(part, attributes, html) {
  const { el, tag, position } = part;
  const dialog = tag === 'dialog' || / role="\w*dialog"/.test(attributes);
  const floats = dialog || position === 'fixed' || position === 'sticky';
  if ((!floats && !CONSENT_NAME.test(attributes)) || tag === 'body' || /<(main|article)[ >]/.test(html)) return '';
  const named = CONSENT_NAME.test(['id', 'class'].map((name) => Element.prototype.getAttribute.call(el, name)).join(' '));
  const asks = /<(button|input)[ >]|role="button"/.test(html);
  const short = charactersOf(part).length < LONGEST_NOTICE;
  if (floats && (named || (short && (asks || dialog) && CONSENT_WORDS.test(html)))) return 'consent';
  if (named && asks && short && !html.includes('<h1')) return 'consent';
  return dialog ? 'dialog' : '';
}
