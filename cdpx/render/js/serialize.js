// Writes the flat tree as HTML, less what is hidden.

/** @param {string} words */
const setOf = (words) => new Set(words.split(' '));

const VOID_TAGS = setOf('area base br col embed hr img input link meta source track wbr');
const UNREAD_TAGS = setOf('style template noscript svg canvas video audio object datalist xmp plaintext noembed noframes');
/** These have no box, but describe the page. */
const METADATA_TAGS = setOf('head title meta link base');
const PHRASING_TAGS = setOf('a span b i em strong small label time button cite');
/** Bulky, or about what is hidden, which has been settled here. */
const UNREAD_ATTRIBUTES = setOf('style srcset sizes srcdoc hidden aria-hidden value data-skiff-overlay');
const LONGEST_ATTRIBUTE = 8000;
/** Go's parser refuses a document much deeper than this, so deeper tags are left out. */
const DEEPEST_MARKUP = 200;
const LOADING_WORDS = 'loading|please wait|one moment|fetching|chargement|cargando|carregando|caricamento|wird geladen|lädt|laden|'
  + 'загрузка|読み込み中|加载中';
const PLACEHOLDER = new RegExp(`^(${LOADING_WORDS})([^.…]{0,30}(\\.\\.\\.|…))?$`, 'i');
const CONSENT_NAME = /cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp\b|sp_message|truste/i;
const CONSENT_WORDS = /cookie|consent|privacy|datenschutz|einwillig|confidentialité|privacidad|куки|クッキー/i;
/** A notice is short. A fixed box with more text is the page itself. */
const LONGEST_NOTICE = 3000;

/** A form's fields shadow its properties by name, so these are read from the prototypes. */
const getter = (/** @type {object} */ owner, /** @type {string} */ name) =>
  /** @type {(this: Node) => any} */ (Object.getOwnPropertyDescriptor(owner, name)?.get);
const tagOf = getter(Element.prototype, 'localName');
const attributesOf = getter(Element.prototype, 'attributes');
const firstChildOf = getter(Node.prototype, 'firstChild');
const nextOf = getter(Node.prototype, 'nextSibling');
const typeOf = getter(Node.prototype, 'nodeType');

/** @param {string} text */
function escapeText(text) {
  return text.replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`);
}

/**
 * Reports whether el is there for screen readers alone, or folded to nothing.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
function isTuckedAway(el, style) {
  if (style.position !== 'absolute') return false;
  const box = Element.prototype.getBoundingClientRect.call(el);
  return (box.width <= 1 && box.height <= 1 && style.overflow !== 'visible') || box.right < -900 || box.bottom + scrollY < -900;
}

/**
 * Returns "consent" or "dialog" for something that lies over the page, or else "".
 * @param {Element} el
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {number} length of its text
 * @param {string} html inside it
 */
function overlayKind(el, tag, style, length, html) {
  const attribute = (/** @type {string} */ name) => Element.prototype.getAttribute.call(el, name) ?? '';
  const dialog = tag === 'dialog' || attribute('role').endsWith('dialog');
  const floats = dialog || style.position === 'fixed' || style.position === 'sticky';
  if (tag === 'body' || tag === 'html' || /<(main|article)[ >]/.test(html)) return '';
  const named = CONSENT_NAME.test(`${attribute('id')} ${attribute('class')}`);
  const asks = /<(button|input)[ >]|role="button"/.test(html);
  const short = length < LONGEST_NOTICE;
  if (floats && (named || (short && (asks || dialog) && CONSENT_WORDS.test(html)))) return 'consent';
  if (named && asks && short && !html.includes('<h1')) return 'consent';
  return dialog ? 'dialog' : '';
}

/**
 * @param {ShadowRoot[]} closedRoots
 * @param {number} maxMarkup
 */
export function serialize(closedRoots, maxMarkup) {
  const rootOf = new Map(closedRoots.map((root) => [root.host, root]));
  const page = { html: '', text: 0, prose: 0, placeholder: false, scripted: false, mayHideRoots: false, tooLarge: false };
  let size = 0;
  // Some pages hide themselves whole until a font or an experiment has loaded.
  const veiled = document.body !== null && getComputedStyle(document.body).visibility !== 'visible';

  /**
   * @param {Iterable<Node>} nodes
   * @param {number} depth
   * @param {boolean} shown whether their text is
   * @param {boolean} linked
   */
  function writeAll(nodes, depth, shown, linked) {
    let html = '';
    for (const node of nodes) {
      if (size > maxMarkup) break;
      const type = typeOf.call(node);
      if (type === Node.ELEMENT_NODE) html += write(/** @type {Element} */ (node), depth, linked);
      if (type !== Node.TEXT_NODE || !shown) continue;
      const { data } = /** @type {Text} */ (node);
      const words = data.trim();
      page.text += words.length;
      if (!linked) page.prose += words.length;
      page.placeholder ||= words.length < 50 && PLACEHOLDER.test(words);
      size += data.length;
      html += escapeText(data);
    }
    return html;
  }

  /**
   * @param {Element} el
   * @param {string} tag
   * @returns {Node[]}
   */
  function childrenOf(el, tag) {
    const assigned = tag === 'slot' ? /** @type {HTMLSlotElement} */ (el).assignedNodes?.() : null;
    if (assigned?.length) return assigned;
    const parent = (tag === 'form' ? null : el.shadowRoot) ?? rootOf.get(el) ?? el;
    const children = [];
    for (let child = firstChildOf.call(parent); child; child = nextOf.call(child)) children.push(child);
    page.mayHideRoots ||= children.length === 0 && parent === el && tag.includes('-') && el.clientHeight > 40;
    return children;
  }

  /** @param {Element} el */
  function writeAttributes(el) {
    let html = '';
    for (const { name, value } of attributesOf.call(el)) {
      if (UNREAD_ATTRIBUTES.has(name) || value.length > LONGEST_ATTRIBUTE || !/^[\w:-]+$/.test(name)) continue;
      page.placeholder ||= name === 'aria-busy' && value === 'true';
      // A frame's links and images have another base.
      const framed = (name === 'href' || name === 'src') && el.ownerDocument !== document;
      html += ` ${name}="${escapeText(framed ? (URL.parse(value, el.baseURI)?.href ?? value) : value)}"`;
    }
    size += html.length;
    return html;
  }

  /** @param {HTMLScriptElement} el */
  function writeScript(el) {
    const data = /^application\/ld\+json/i.test(el.type);
    page.scripted ||= !data;
    if (!data && !el.src) return '';
    size += data ? el.text.length : 0;
    return `<script${writeAttributes(el)}>${data ? el.text.replaceAll('<', '\\u003c') : ''}</script>`;
  }

  /**
   * @param {Element} el
   * @param {number} depth
   * @param {boolean} linked
   * @returns {string}
   */
  function write(el, depth, linked) {
    /** @type {string} */
    const tag = tagOf.call(el);
    if (UNREAD_TAGS.has(tag)) return '';
    if (tag === 'script') return writeScript(/** @type {HTMLScriptElement} */ (el));
    if (METADATA_TAGS.has(tag)) {
      const inner = tag === 'title' ? escapeText(el.textContent ?? '') : writeAll(childrenOf(el, tag), depth + 1, false, linked);
      return `<${tag}${writeAttributes(el)}>${VOID_TAGS.has(tag) ? '' : `${inner}</${tag}>`}`;
    }
    const style = getComputedStyle(el);
    const { display } = style;
    if (tag !== 'body' && tag !== 'html' && (display === 'none' || isTuckedAway(el, style))) return '';
    if (VOID_TAGS.has(tag)) return `<${tag}${writeAttributes(el)}>`;
    if (tag === 'iframe' || tag === 'frame') {
      const body = /** @type {HTMLIFrameElement} */ (el).contentDocument?.body;
      const frame = `<iframe${writeAttributes(el)}></iframe>`;
      return body ? `${frame}<div>${writeAll(childrenOf(body, 'body'), depth + 1, true, linked)}</div>` : frame;
    }
    const before = { text: page.text, prose: page.prose };
    const shown = tag !== 'textarea' && (veiled || style.visibility === 'visible');
    const inner = writeAll(childrenOf(el, tag), depth + 1, shown, linked || tag === 'a' || tag === 'nav' || tag === 'footer');
    if (tag === 'slot') return inner;
    if (depth > DEEPEST_MARKUP) return display === 'inline' ? inner : ` ${inner} `;

    const attributes = writeAttributes(el);
    const floats = style.position === 'fixed' || style.position === 'sticky';
    const suspect = floats || tag === 'dialog' || attributes.includes('dialog"') || CONSENT_NAME.test(attributes);
    const overlay = suspect && display !== 'inline' ? overlayKind(el, tag, style, page.text - before.text, inner) : '';
    if (overlay === 'consent') Object.assign(page, before);
    const block = display !== 'inline' && display !== 'contents';
    const name = tag === 'frameset' ? 'body' : block && tag.includes('-') && !display.startsWith('inline') ? 'div' : tag;
    size += 2 * name.length + 5;
    const html = `<${name}${attributes}${overlay ? ` data-skiff-overlay="${overlay}"` : ''}>${inner}</${name}>`;
    // What a style sets apart must not run together.
    return PHRASING_TAGS.has(tag) && block && display !== 'inline-block' ? ` ${html} ` : html;
  }

  const html = document.documentElement ? write(document.documentElement, 0, false) : '';
  page.tooLarge = size > maxMarkup;
  page.html = page.tooLarge ? '' : `<!doctype html>${html.toWellFormed()}`;
  return page;
}
