// Whether a frame has got its content yet.
import { elementById } from '../element/dom.js';

/**
 * Reports whether an iframe element names content to load.
 * @param {number} id
 */
export function namesContent(id) {
  const el = elementById(id);
  return el instanceof HTMLIFrameElement && (el.hasAttribute('srcdoc') || /^(https?|blob|data|file):/.test(el.src));
}

/** Returns blank, parsing or parsed. */
export function arrivalStage() {
  if (location.href === 'about:blank' && !document.body?.firstChild) return 'blank';
  return document.readyState === 'loading' ? 'parsing' : 'parsed';
}
