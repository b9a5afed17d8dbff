// The reading as HTML, for the extractors that pick an article, write Markdown or judge a page's health.
import { languageOf } from './code.js';
import { isAdvert, overlayKind } from './overlay.js';
import { hasText, In, MARK, UNSEEN } from './parts.js';
import { wordSet } from '../element/roles.js';

const VOID_TAGS = wordSet('base br col embed hr img input link meta source track wbr');
/** Go's parser would read the content of these as something else, or out of place. */
const RENAMED_TAGS = wordSet('slot svg object xmp plaintext listing noembed noframes math image #run');
const PHRASING_TAGS = wordSet('a span b i em strong small label time button cite code');
/** Bulky, or about what is hidden, which the walk has settled. */
const UNREAD_ATTRIBUTES = wordSet('style srcset sizes srcdoc hidden aria-hidden value');
const METADATA = 'title:not(svg *),meta,link,base,script[src],script[type^="application/ld+json" i]';
const LONGEST_ATTRIBUTE = 8000;
/** Go's parser refuses a document much deeper than this, so deeper tags are left out. */
const DEEPEST_HTML = 200;
/** A smaller frame is a button or a beacon. */
const SMALLEST_FRAME_PX = 32;

/** A form's fields shadow its properties by name, so this is read from the prototype. */
const attributesOf = /** @type {(this: Element) => NamedNodeMap} */ (Object.getOwnPropertyDescriptor(Element.prototype, 'attributes')?.get);

export class HTMLWriter {
  /** The frames on show. Each is followed in the HTML by a comment with its index. @type {Element[]} */
  frames = [];
  /** What lies over the page, with its kind. @type {Map<Element, string>} */
  overlays = new Map();
  #room;

  /** @param {number} maxMarkup */
  constructor(maxMarkup) {
    this.#room = maxMarkup;
  }

  get overflowed() {
    return this.#room < 0;
  }

  /**
   * Returns the whole document, with all that describes it in the head.
   * @param {Part} top
   */
  document(top) {
    const head = [...document.querySelectorAll(METADATA)].map((el) => this.#metadata(el)).join('');
    return `<!doctype html><html${this.#attributes(top.el)}><head>${head}</head>${this.#children(top, 0)}</html>`.toWellFormed();
  }

  /**
   * Returns what a frame's document adds to the page around it.
   * @param {Part} top
   */
  fragment(top) {
    return this.#children(top, DEEPEST_HTML / 2).toWellFormed();
  }

  /** @param {Element} el */
  #metadata(el) {
    const tag = el.localName;
    const start = `<${tag}${this.#attributes(el)}>`;
    if (VOID_TAGS.has(tag)) return start;
    const text = el.hasAttribute('src') ? '' : el.textContent ?? '';
    this.#room -= text.length;
    return `${start}${tag === 'title' ? escapeText(text) : text.replaceAll('<', '\\u003c')}</${tag}>`;
  }

  /** @param {Element} el */
  #attributes(el) {
    let html = '';
    for (const { name, value } of attributesOf.call(el)) {
      if (UNREAD_ATTRIBUTES.has(name) || name.startsWith('data-skiff')) continue;
      if (value.length > LONGEST_ATTRIBUTE || !/^[\w:-]+$/.test(name)) continue;
      // A frame's links and images have another base.
      const framed = (name === 'href' || name === 'src') && window !== top;
      html += ` ${name}="${escapeText(framed ? (URL.parse(value, el.baseURI)?.href ?? value) : value)}"`;
    }
    this.#room -= html.length;
    return html;
  }

  /**
   * @param {Part} part
   * @param {number} depth
   */
  #children(part, depth) {
    let html = '';
    for (const child of part.children) {
      if (this.overflowed) break;
      if (typeof child === 'string') this.#room -= child.length;
      html += typeof child === 'string' ? escapeText(child).replaceAll('\n', '<br>') : this.#element(child, depth + 1);
    }
    return html;
  }

  /**
   * @param {Part} part
   * @param {number} depth
   * @returns {string}
   */
  #element(part, depth) {
    const { el, tag, flags, block } = part;
    if (part.ornament || (flags & UNSEEN && !part.says && !hasText(part))) return '';
    if (tag === MARK) return verbatim(/** @type {string} */ (part.children[0]));
    if (tag === 'input' && part.says) return `${verbatim(part.says)} `;
    if (part.says && tag !== 'img') return tag === 'a' ? `<a${this.#attributes(el)}>${escapeText(part.says)}</a>` : escapeText(part.says);
    if (tag === 'svg' || tag === 'canvas' || tag === 'video' || tag === 'audio') {
      return this.#children(part, depth).trim() && ` ${escapeText(codeText(part))} `;
    }
    const attributes = tag === el.localName ? this.#attributes(el) : '';
    if (VOID_TAGS.has(tag)) return `<${tag}${attributes}>`;
    if (tag === 'iframe' || tag === 'frame') return `<iframe${attributes}></iframe>${this.#frame(el)}`;
    const inner = flags & In.code ? this.#code(part) : this.#children(part, depth);
    if (depth > DEEPEST_HTML) return block ? ` ${inner} ` : inner;
    if (tag === 'slot') return inner;

    const overlay = block ? overlayKind(part, attributes, inner) : '';
    if (overlay) this.overlays.set(el, overlay);
    const name = nameInMarkup(part);
    this.#room -= 2 * name.length + 5;
    const html = `<${name}${attributes}${overlay && ` data-skiff-overlay="${overlay}"`}>${inner}</${name}>`;
    // What a style sets apart must not run together.
    return PHRASING_TAGS.has(name) && (block || /^inline-(flex|grid|table)/.test(part.display)) ? ` ${html} ` : html;
  }

  /** @param {Part} part */
  #code(part) {
    const [text, language] = [codeText(part), languageOf(part.el)];
    this.#room -= text.length;
    return text.trim() && `<pre${language && ` data-skiff-language="${language}"`}><code>${escapeText(text)}</code></pre>`;
  }

  /** @param {Element} el */
  #frame(el) {
    const tiny = el.checkVisibility() && Math.min(el.clientWidth, el.clientHeight) < SMALLEST_FRAME_PX;
    return tiny || isAdvert(el) ? '' : `<!--frame ${this.frames.push(el) - 1}-->`;
  }
}

/** @param {Part} part */
function nameInMarkup({ tag, block, flags }) {
  if (tag === 'body' || tag === 'frameset') return window === top ? 'body' : 'div';
  if (flags & In.code) return tag === 'td' || tag === 'th' || tag === 'li' || tag === 'dd' ? tag : 'div';
  // The walk has marked what is struck.
  const struck = tag === 's' || tag === 'del' || tag === 'strike';
  if (struck || RENAMED_TAGS.has(tag) || (block && tag.includes('-'))) return block ? 'div' : 'span';
  return tag;
}

/**
 * @param {Piece} piece
 * @returns {string}
 */
function codeText(piece) {
  if (typeof piece === 'string') return piece;
  return piece.ornament ? '' : piece.children.map(codeText).join('') + (piece.tag === 'text' ? ' ' : ''); // a drawing's labels stand apart
}

/**
 * Markdown takes this as it is, where it would escape a page's own text.
 * @param {string} mark
 */
function verbatim(mark) {
  return `<data data-skiff="verbatim">${escapeText(mark)}</data>`;
}

/** @param {string} text */
function escapeText(text) {
  return text.replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`);
}
