// The one walk through a document, which decides what a sighted person could read or use.
// The outline, text, HTML and text locators are all made from its result.
import { isInline } from '../element/basics.js';
import { asCode, drawsCode, isCodeButton, isGutter, isLineNumber, joinCodeLines } from './code.js';
import { descendants, isClobberedForm, isText, naturalize, shadowOf, squeeze, unclobbered } from '../element/dom.js';
import { foldedPanels } from './folded.js';
import { GeneratedText } from '../element/generated.js';
import { rowThatShows } from './hover.js';
import { kinOf } from '../element/ink.js';
import { addMeaning, isStruck } from './marks.js';
import { formulasIn } from './math.js';
import { In, newMark, newPart, partsIn, RUN, UNSEEN } from './parts.js';
import { isControl, roleOf, wordSet } from '../element/roles.js';
import { scrollRoom } from '../element/scrollers.js';
import { Sight } from './sight.js';
import { Concealment, concealmentOf, isAboutToShow, isClippedAway, isViewportBox, SEEN } from '../element/visibility.js';

const UNSEEN_TAGS = wordSet('script style head template noscript link meta title desc defs datalist area');
/** What is inside these is a value or a fallback, and is not drawn as content. */
const OPAQUE_TAGS = wordSet('input textarea select iframe frame embed img canvas video audio progress meter');
/** Below this many elements, the walk goes on without recursion or nesting. */
const DEEPEST_WALK = 400;

export class Reading {
  /** @type {Part} */ top;
  /** @type {(Document | ShadowRoot)[]} */ roots = [];
  /** @type {Element[]} */ scrollers = [];
  /** Elements whose parts rest on more than their own markup and style. No later walk takes those over. @type {Element[]} */
  restless = [];
  sight = new Sight();
  generated;
  /** Whether some content depends on the scroll position. */
  revealsOnScroll = false;
  /** The labels of tabs whose content is not in the document. @type {string[]} */
  emptyTabs = [];

  #unfolds;
  #skim;
  #stale;
  /** @type {Map<Element, string>} */ #formulas = new Map();
  /** Each panel's label, and null for what those labels were taken from. @type {Map<Element, string | null>} */
  #panels = new Map();
  /** @type {Map<Element, Part> | null} */ #byElement = null;

  /**
   * @param {Element} el where to start
   * @param {'shown' | 'unfolded' | 'hiddenToo'} scope unfolded adds the other tabs of a tab set, and closed sections
   * @param {object} [shortcut]
   * @param {import('./skim.js').Skim} [shortcut.skim] which leaves out most of a large page
   * @param {Reading} [shortcut.earlier] whose parts are taken over, but for those that are stale
   * @param {import('./stale.js').Stale} [shortcut.stale]
   */
  constructor(el, scope, { skim, earlier, stale } = {}) {
    naturalize(el);
    this.#skim = skim;
    this.#stale = stale;
    this.generated = new GeneratedText(earlier?.generated);
    for (const restless of earlier?.restless ?? []) stale?.addShallow(restless);
    this.#unfolds = scope === 'unfolded';
    this.#enter(el === document.documentElement ? document : el);
    /** @type {Piece[]} */
    const found = [];
    this.#visit(el, found, scope === 'hiddenToo' ? In.revealed : 0, 0, {}, earlier?.top.el === el ? earlier.top : undefined);
    this.top = found.find((piece) => typeof piece !== 'string') ?? newPart(el, 'div', 'block', 0, []);
    if (earlier) this.sight.takeOver(earlier.sight);
  }

  /** @param {Element} el */
  partOf(el) {
    if (!this.#byElement) {
      this.#byElement = new Map();
      for (const part of partsIn(this.top)) if (!this.#byElement.has(part.el)) this.#byElement.set(part.el, part);
    }
    return this.#byElement.get(el);
  }

  /**
   * Finds at one go what would be slow to ask of each element.
   * @param {Document | ShadowRoot | Element} scope
   */
  #enter(scope) {
    if (!(scope instanceof Element)) this.roots.push(scope);
    this.generated.enter(scope);
    for (const [host, tex] of formulasIn(scope)) this.#formulas.set(host, tex);
    if (this.#unfolds) this.emptyTabs.push(...foldedPanels(scope, this.#panels));
  }

  /**
   * @param {Element} el
   * @param {Piece[]} out
   * @param {number} inherited
   * @param {number} depth
   * @param {Kin} parentKin
   * @param {Part} [earlier] what the last walk made of el
   */
  #visit(el, out, inherited, depth, parentKin, earlier) {
    // What is within a line may read by the text before it, so only blocks are taken over.
    if (earlier?.block && earlier.inherited === inherited && !this.#stale?.shallow.has(el)) return void out.push(earlier);
    const tag = el.localName;
    const label = this.#panels.get(el);
    if (UNSEEN_TAGS.has(tag) || label === null) return;
    const style = getComputedStyle(el);
    const part = label === undefined ? this.#partFor(el, tag, style, inherited) : newPart(el, tag, 'block', inherited | In.folded, []);
    if (!part) return;
    const { flags } = part;
    if (tag === 'br' && flags & In.code) return void out.push('\n');
    if (label) out.push(newPart(el, 'p', 'block', 0, [newPart(el, 'strong', 'inline', 0, [label])]));
    part.cursor = style.cursor;
    part.inherited = inherited;

    const tex = this.#formulas.get(el);
    if (tex !== undefined || tag === 'input' || tag === 'slot') this.restless.push(el);
    if (tex !== undefined) {
      if (!(part.flags & UNSEEN)) part.children.push(newMark(el, `$${tex}$`));
      return void out.push(part);
    }
    const startsCode = !(flags & In.code) && drawsCode(part, style);
    const struck = !(flags & In.struck) && isStruck(tag, style);
    part.flags |= (startsCode ? In.code : 0) | (struck ? In.struck : 0) | (isEditable(part) ? In.editor : 0);
    if (tag === 'pre' && !el.querySelector('br,div,p')) part.flags |= In.asWritten;
    const opens = !OPAQUE_TAGS.has(tag) || isPaintedTable(part) || (flags & In.revealed && (tag === 'select' || tag === 'textarea'));
    const holds = earlier && !earlier.rewritten && !this.#stale?.whole.has(el);
    if (opens) this.#visitContent(part, style, depth, kinOf(part, parentKin), holds ? childParts(earlier) : undefined);
    if (part.flags & In.code ? isGutter(part, style, startsCode) : isLineNumber(part)) return;
    part.ornament ||= isCodeButton(part);
    if (startsCode) asCode(part);
    else if (!(flags & In.code)) joinCodeLines(part);
    if (!(part.flags & UNSEEN)) addMeaning(part, style, struck);
    out.push(part);
  }

  /**
   * Returns an empty part that says how el shows, or null if nothing in it does.
   * @param {Element} el
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {number} inherited
   */
  #partFor(el, tag, style, inherited) {
    const { display } = style;
    const flags = this.#visibility(el, style, display, inherited);
    const part = newPart(el, tag, display, flags, []);
    if (flags >= 0 && el.hasAttributes()) part.attributes = el.getAttributeNames();
    const drawn = flags >= 0 && (isInline(display) || display.startsWith('table-') || this.#measure(part, style));
    const hides = !drawn || part.flags & (In.invisible | In.offPage);
    if (!hides || inherited & UNSEEN || this.#unfolds || !rowThatShows(el)) return drawn ? part : null;
    return Object.assign(part, { flags: inherited | In.folded, ornament: true, attributes: el.getAttributeNames() });
  }

  /**
   * Returns flags with el's own visibility added, or -1 if nothing in it shows.
   * @param {Element} el
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {number} flags
   */
  #visibility(el, style, display, flags) {
    if (flags & In.revealed) return flags;
    if (flags & In.folded) return display === 'none' ? -1 : flags;
    if (el.checkVisibility(SEEN)) {
      this.sight.seen.push(el);
      return flags & ~In.invisible;
    }
    this.sight.unseen.push(el);
    // Some pages hide themselves whole until a font or an experiment has loaded.
    if (this.#unfolds && (el === document.documentElement || el === document.body)) return flags | In.folded;
    if (display !== 'contents' && !el.checkVisibility()) return -1;
    const own = style.visibility === 'visible' ? flags & ~In.invisible : flags | In.invisible;
    if (style.opacity !== '0' || display === 'contents') return own;
    this.restless.push(el);
    if (isAboutToShow(el, style, this.#unfolds)) {
      this.revealsOnScroll = true;
      return own;
    }
    return own | (style.pointerEvents === 'none' ? In.offPage : In.faint);
  }

  /**
   * Notes how a box lies and what it conceals. Returns false if it is folded away with all that it holds.
   * @param {Part} part
   * @param {CSSStyleDeclaration} style
   */
  #measure(part, style) {
    const { el, flags } = part;
    const { position, overflow } = style;
    part.position = position;
    if (flags & In.revealed) return true;
    if (flags & In.folded) {
      if (isClippedAway(style)) part.flags |= In.faint;
      return true;
    }
    const floats = position === 'absolute' || position === 'fixed';
    if (floats) part.flags &= ~In.clipped;
    if (!floats && overflow === 'visible' && !(part.attributes.length && mayVanish(position, style))) return true;
    const concealment = concealmentOf(el, position, overflow);
    this.sight.boxes.set(el, concealment);
    if (concealment === Concealment.faint) part.flags |= In.faint;
    if (concealment === Concealment.offPage) part.flags |= In.offPage;
    if (concealment === Concealment.folded) return false;
    if (/(auto|scroll)$/.test(overflow) && !OPAQUE_TAGS.has(part.tag) && el !== document.scrollingElement && !isViewportBox(el)) {
      this.scrollers.push(el);
      this.restless.push(el);
      part.scrolls = scrollRoom(el) !== '';
    }
    return true;
  }

  /**
   * @param {Part} part
   * @param {CSSStyleDeclaration} style
   * @param {number} depth
   * @param {Kin} kin
   * @param {Map<Element, Part>} [earlier] the last walk's parts of its children
   */
  #visitContent(part, style, depth, kin, earlier) {
    if (depth > DEEPEST_WALK) return this.#visitLeaves(part);
    const { el, tag, children } = part;
    const flags = part.position && this.sight.boxes.get(el) === Concealment.partly ? part.flags | In.clipped : part.flags;
    const root = shadowOf(el);
    if (root) {
      this.#enter(root);
      this.restless.push(el);
    }
    const closed = !(flags & In.revealed) && isClosed(part, style);
    const opened = closed && this.#unfolds && el.matches('details,[hidden=until-found]');
    const inner = opened || tag === 'canvas' ? flags | In.folded : flags;
    const textShows = !(flags & UNSEEN) && (!closed || opened);
    const generates = textShows && !(flags & In.editor) && this.generated.mayBeOn(el); // in an editor, it is a placeholder
    if (generates) this.generated.add(part, '::before');
    /** @type {boolean | undefined} */
    let legible = flags & In.revealed ? true : kin.legible;
    /** @param {string} data */
    const visitText = (data) => {
      const text = textShows ? drawnText(data, part, style) : '';
      if (flags & In.folded && !this.#unfolds && text.trim() === '|') return void children.push(' '); // between hover actions
      if (text && (!text.trim() || (legible ??= this.sight.ink.shows(el, style)))) children.push(text);
      if (legible) kin.legible = true;
      if (legible) this.#skim?.count(text, flags);
    };
    /** @param {Node} child */
    const visitChild = (child) => {
      if (isText(child)) {
        visitText(child.data);
      } else if (isClobberedForm(child)) {
        unclobbered(child, 'childNodes').forEach(visitChild);
      } else if (child instanceof Element) {
        const shows = !closed || opened || child.localName === 'summary';
        const admitted = shows && this.#skim?.admits(child, children) !== false;
        if (admitted) this.#visit(child, children, inner, depth + 1, kin, earlier?.get(child));
      } else if (naturalize(child)) {
        visitChild(child);
      }
    };
    const assigned = tag === 'slot' && el instanceof HTMLSlotElement ? el.assignedNodes() : [];
    if (assigned.length) {
      assigned.forEach(visitChild);
    } else if (!root && el.childElementCount === 0) {
      visitText(el.textContent ?? ''); // a script pays for each node that it touches
    } else {
      // Stepping through siblings is several times faster than iterating over childNodes.
      for (let child = (root ?? el).firstChild; child && !this.#skim?.isDoneWith(el); ) {
        visitChild(child);
        child = child instanceof HTMLFormElement ? unclobbered(child, 'nextSibling') : child.nextSibling;
      }
    }
    if (generates) this.generated.add(part, '::after');
  }

  /**
   * Reads the text and controls below part without recursing through wrappers.
   * @param {Part} part
   */
  #visitLeaves({ el, flags, children }) {
    /** @type {Element | null} */
    let taken = null;
    for (const inner of [el, ...descendants(el)]) {
      if (taken?.contains(inner) || UNSEEN_TAGS.has(inner.localName)) continue;
      if (inner !== el && (!inner.firstElementChild || isControl(inner) || roleOf(inner) === 'heading')) {
        this.#visit((taken = inner), children, flags, DEEPEST_WALK - 10, {});
        continue;
      }
      const text = squeeze([...inner.childNodes].map((child) => (isText(child) ? child.data : ' ')).join(''));
      const shows = flags & (In.revealed | In.folded) || inner.checkVisibility(SEEN);
      if (text && shows && !(flags & UNSEEN)) children.push(newPart(inner, RUN, 'block', flags, [text]));
    }
  }
}

/** @param {Part} part */
function childParts({ children }) {
  /** @type {Map<Element, Part>} */
  const parts = new Map();
  for (const child of children) if (typeof child !== 'string') parts.set(child.el, child);
  return parts;
}

/**
 * @param {string} position
 * @param {CSSStyleDeclaration} style
 */
function mayVanish(position, style) {
  if (position === 'relative' && parseFloat(style.left) < -innerWidth) return true;
  return style.transform !== 'none' || style.clipPath !== 'none' || style.scale !== 'none';
}

/**
 * A grid that is painted says what it shows in a table inside its canvas.
 * @param {Part} part
 */
function isPaintedTable({ el, tag, flags }) {
  return tag === 'canvas' && !(flags & UNSEEN) && el.firstElementChild?.localName === 'table';
}

/** @param {Part} part */
function isEditable({ el, tag, attributes }) {
  return (tag === 'body' || attributes.includes('contenteditable')) && el instanceof HTMLElement && el.isContentEditable;
}

/**
 * Reports whether an element that is drawn holds back its content until it is opened.
 * @param {Part} part
 * @param {CSSStyleDeclaration} style
 */
function isClosed({ tag, attributes, block }, style) {
  return tag === 'details' ? !attributes.includes('open') : block && attributes.length > 0 && style.contentVisibility === 'hidden';
}

/**
 * Returns a text node's text with the white space that is really drawn.
 * @param {string} text
 * @param {Part} parent
 * @param {CSSStyleDeclaration} style
 */
function drawnText(text, { flags, block }, style) {
  if (!/\s\s|[^\S ]/.test(text)) return text;
  const inCode = flags & In.code;
  if (!inCode && block && !/\S/.test(text)) return ' ';
  const collapse = flags & In.asWritten ? 'preserve' : style.whiteSpaceCollapse;
  if (collapse === 'preserve-breaks') return text.replace(/[^\S\n]+/g, ' ');
  if (collapse !== 'collapse') return text.replaceAll('\u00a0', ' ');
  return inCode ? text.replace(/[ \t\n\r\f]+/g, ' ').replaceAll('\u00a0', ' ') : text.replace(/\s+/g, ' ');
}
