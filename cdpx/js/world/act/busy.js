// Marks by which a page says that it is at work, where it draws no spinner: aria-busy, or a class such as is-loading.

const BUSY_CLASS = /(^|[\s_-])(?<!\b(no|not|done|finished)[_-])(busy|loading|saving|submitting)(\s|$)/;

/** The elements that got such a mark during an action, and whether that action is the one awaited. @type {Map<Element, boolean>} */
const busyElements = new Map();

const markWatcher = new MutationObserver((records) => {
  for (const { target, attributeName, oldValue } of records) {
    const hadMark = attributeName === 'class' ? BUSY_CLASS.test(oldValue ?? '') : oldValue === 'true';
    if (!hadMark && target instanceof Element && hasBusyMark(target, attributeName)) busyElements.set(target, true);
  }
});

/** @type {(el: Element, attribute: string | null) => boolean} */
const hasBusyMark = (el, attribute) => (attribute === 'class' ? BUSY_CLASS.test(el.getAttribute('class') ?? '') : el.ariaBusy === 'true');

/** @param {(Document | ShadowRoot)[]} roots */
export function watchBusyMarks(roots) {
  for (const el of busyElements.keys()) busyElements.set(el, false);
  for (const root of roots) markWatcher.observe(root, { subtree: true, attributeFilter: ['class', 'aria-busy'], attributeOldValue: true });
}

export function unwatchBusyMarks() {
  markWatcher.disconnect();
}

export function awaitEarlierBusyMarks() {
  for (const el of busyElements.keys()) busyElements.set(el, true);
}

export function isMarkedBusy() {
  for (const el of busyElements.keys()) {
    if (!el.isConnected || !(hasBusyMark(el, 'class') || hasBusyMark(el, 'aria-busy'))) busyElements.delete(el);
  }
  return busyElements.entries().some(([el, awaited]) => awaited && el.checkVisibility());
}
