// A flat list of a frame's elements.
import { isTextField, isTick, mayScrollDown, pageScroller, viewportBox } from '../element/basics.js';
import { descendants, elementById, squeeze } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { authoredName, forgetLabels, nameOf } from '../element/names.js';
import { drawnBounds, placedInTab, sharedBox, showsUnscrolled, wholePixels } from '../act/placement.js';
import { isControl } from '../element/roles.js';
import { SLACK_PX } from '../element/scrollers.js';
import { isSecret } from '../element/states.js';
import { renderedText } from '../read/text.js';
import { selectorWriter } from '../locate/unique.js';
import { isVisible } from '../element/visibility.js';

const LISTED_CONTROLS = `a[href],button,input,select,textarea,label[for],label[data-test-text-selectable-option__label],[onclick],
  [role=button],[role=link],[role=radio],[role=checkbox]`;

/**
 * Mirrors query.ListRequest.
 * @typedef {object} ListRequest
 * @property {number} offset
 * @property {number} limit
 * @property {number} maxText
 * @property {boolean} interactiveOnly
 * @property {boolean} visibleOnly
 * @property {boolean} viewportOnly
 * @property {boolean} selectors
 * @property {boolean} boxes
 */

/**
 * Mirrors query.Listing.
 * @param {ListRequest} request
 * @param {number} rootId 0 for the whole document
 * @param {import('../act/placement.js').Placement | null} placement
 */
export function listElements(request, rootId, placement) {
  const root = rootId ? elementById(rootId) : document.body ?? document.documentElement;
  if (!root) return null;
  forgetLabels();
  const all = [...descendants(root)];
  const candidates = all.filter((el) => !request.interactiveOnly || el.matches(LISTED_CONTROLS) || isControl(el));
  const visible = new Set(candidates.filter(isVisible));
  /** @param {Element} el */
  const hasArea = (el) => drawnBounds(el).width >= 1 && drawnBounds(el).height >= 1;
  const eligible = candidates.filter((el) => (!request.visibleOnly || visible.has(el)) && (!request.boxes || hasArea(el)));
  const accepted = request.viewportOnly ? eligible.filter((el) => showsUnscrolled(el, placement)) : eligible;
  const selectorOf = request.selectors || rootId ? selectorWriter() : null;
  return {
    total: candidates.length,
    visible: visible.size,
    accepted: accepted.length,
    outOfView: eligible.length - accepted.length,
    rootSelector: rootId ? selectorOf?.(root) : '',
    document: listScrollExtent(pageScroller()),
    container: listContainer(rootId ? root : null, all),
    items: accepted.slice(request.offset, request.offset + request.limit).map((el) => ({
      ...listedFacts(el, request.maxText),
      found: describe(el),
      selector: request.selectors ? selectorOf?.(el) : '',
      bounds: request.boxes && placement ? wholePixels(placedInTab(drawnBounds(el), placement)) : undefined,
    })),
  };
}

/**
 * Returns the value of a field, or null for a password or anything else.
 * @param {Element} el
 */
export function disclosedValue(el) {
  const holdsValue = isTextField(el) || el instanceof HTMLSelectElement
    || el instanceof HTMLOptionElement || el instanceof HTMLButtonElement || el instanceof HTMLOutputElement;
  return holdsValue && !isSecret(el) ? el.value : null;
}

/**
 * Cuts text in the page, leaving enough for Go to see that it is too long.
 * @param {string} text
 * @param {number} limit in characters, of which each may take two code units
 */
export function roughCut(text, limit) {
  return text.slice(0, 2 * limit + 2).toWellFormed();
}

/**
 * @param {Element} el
 * @param {number} maxText
 */
function listedFacts(el, maxText) {
  const value = disclosedValue(el);
  const shown = el.matches('input,select,textarea') ? '' : authoredName(el) || renderedText(el);
  return {
    tag: el.localName,
    role: el.getAttribute('role') ?? '',
    type: el.getAttribute('type') ?? '',
    text: roughCut(shown || nameOf(el) || squeeze(value), maxText),
    ariaLabel: roughCut(squeeze(el.getAttribute('aria-label')), maxText),
    ariaChecked: el.getAttribute('aria-checked') ?? '',
    checked: isTick(el) ? el.matches(':checked') : undefined,
    href: el.getAttribute('href') ?? '',
    value: roughCut(value ?? '', maxText),
    valueLength: isSecret(el) ? undefined : [...(value ?? '')].length,
  };
}

/** @param {Element} el */
function listScrollExtent({ scrollTop, scrollHeight, clientHeight }) {
  const travel = scrollHeight - clientHeight;
  const top = Math.round(scrollTop < 0 ? travel + scrollTop : scrollTop); // negative in a reversed column
  return { scrollTop: top, scrollHeight, clientHeight, atTop: top <= SLACK_PX, atBottom: top >= travel - SLACK_PX };
}

/**
 * Describes the box that scrolls the list: its root, or else the largest in view.
 * @param {Element | null} root
 * @param {Element[]} all
 */
function listContainer(root, all) {
  /** @param {Element} el */
  const scrolls = (el) => el.scrollHeight - el.clientHeight > SLACK_PX && mayScrollDown(el);
  /** @param {Element} el */
  const area = (el) => {
    const box = sharedBox(el.getBoundingClientRect(), viewportBox());
    return box.width * box.height;
  };
  if (root && scrolls(root)) return { kind: 'root', ...listScrollExtent(root) };
  const [largest] = all.filter((el) => scrolls(el) && !el.matches('textarea,select') && area(el) > 0).sort((a, b) => area(b) - area(a));
  return largest ? { kind: 'auto', ...listScrollExtent(largest) } : null;
}
