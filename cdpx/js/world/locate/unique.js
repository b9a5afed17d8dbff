// Selectors that match one element and no other, shadow roots included.
import { isTick } from '../element/basics.js';
import { descendants, elementOf, nodeOf, shadowOf, squeeze } from '../element/dom.js';
import { selectAll } from './selector.js';

const LONGEST_HOOK = 100;

/**
 * Returns a function that writes such selectors. It holds while the DOM does not change.
 * @returns {(el: Element) => string}
 */
export function selectorWriter() {
  /** @type {Map<string, number>} */
  const uses = new Map();
  // In lower case, because quirks mode matches ids in any case.
  for (const el of descendants(document)) {
    for (const hook of selectorHooks(el)) uses.set(hook.toLowerCase(), (uses.get(hook.toLowerCase()) ?? 0) + 1);
  }
  return (el) => {
    const steps = [];
    let doubtful = false;
    for (let at = el; ; ) {
      const parent = at.parentNode instanceof ShadowRoot ? at.parentNode.host : at.parentElement;
      const hook = selectorHooks(at).find((candidate) => uses.get(candidate.toLowerCase()) === 1);
      if (hook || !parent) {
        steps.unshift(hook ?? ':root');
        break;
      }
      const step = stepTo(at);
      steps.unshift(step);
      // ">" reaches a host's own children and its shadow root's alike.
      const rivals = at.parentElement ? shadowOf(parent)?.children : parent.children;
      doubtful ||= [...(rivals ?? [])].some((rival) => rival.matches(step));
      at = parent;
    }
    const path = steps.join(' > ');
    return doubtful ? `${path} >> nth=${selectAll(path).indexOf(el)}` : path;
  };
}

/**
 * Returns the short selectors that fit el, best first.
 * @param {Element} el
 */
function selectorHooks(el) {
  /** @param {string} name */
  const having = (name) => (el.getAttribute(name) ? `[${name}="${CSS.escape(el.getAttribute(name) ?? '')}"]` : '');
  const id = el.getAttribute('id');
  const named = having('name') && CSS.escape(el.localName) + having('name');
  const isChoice = el instanceof HTMLInputElement && isTick(el);
  const chosen = isChoice && named && having('value') ? `${named}[type=${el.type}]${having('value')}` : '';
  return [id ? `#${CSS.escape(id)}` : '', having('data-testid'), named, chosen].filter((hook) => hook && hook.length <= LONGEST_HOOK);
}

/**
 * Returns what may name a node again after a reload, unique or not. Mirrors place.Handles.
 * @param {number} id
 */
export function lastingHandles(id) {
  const node = nodeOf(id);
  const el = node && elementOf(node);
  if (!el) return {};
  const text = el.matches(':read-write') ? '' : squeeze(node.textContent);
  // An id with a colon or a run of digits was most likely made up by a framework for this one load.
  const madeUp = /[:«]|\d{3}|^_r_/.test(el.getAttribute('id') ?? '');
  return {
    testId: el.getAttribute('data-testid') ?? '',
    text: text.length <= LONGEST_HOOK ? text.toWellFormed() : '',
    selectors: selectorHooks(el).filter((hook) => !madeUp || !hook.startsWith('#')),
  };
}

/** @param {Element} el */
function stepTo(el) {
  const alike = [...(el.parentNode?.children ?? [])].filter((sibling) => sibling.localName === el.localName);
  return CSS.escape(el.localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(el) + 1})` : '');
}
