// Runs in the page's own world before its scripts, and notes the work that they
// put off. It adds no global, and answers the isolated world's questions by
// cancelling events on `performance`.

/** A timer up to this long is a step in rendering. */
const SOON_MS = 500;
/** One up to this long is worth waiting for if the page has little to show. */
const LATER_MS = 5000;
/** A longer chain of timers is a loop. */
const LONGEST_CHAIN = 4;

const { apply } = Reflect;
const listen = performance.addEventListener.bind(performance);
const waiting = { soon: new Set(), later: new Set() };
let chain = 0;
let timerRan = false;
let closedRoots = false;
/** What IntersectionObservers wait for. @type {Set<Element>} */
const watched = new Set();
/** Set while the page is told that it was scrolled to its end. @type {{requested: boolean} | null} */
let atEnd = null;

/**
 * A proxy, unlike a wrapper, still looks native.
 * @param {any} owner
 * @param {string} name
 * @param {(native: Function, self: unknown, args: any[]) => unknown} trap
 */
function intercept(owner, name, trap) {
  owner[name] = new Proxy(owner[name], { apply: trap });
}

/** @param {string} key */
function release(key) {
  return waiting.soon.delete(key) || waiting.later.delete(key);
}

/**
 * @param {string} start
 * @param {string} cancel
 */
function watchScheduler(start, cancel) {
  intercept(window, start, (native, self, args) => {
    const callback = args[0];
    const delay = Number(args[1]) || 0;
    if (typeof callback !== 'function' || atEnd) return apply(native, self, args);
    const links = chain + 1;
    let key = '';
    /** @this {unknown} @param {unknown[]} values */
    args[0] = function (...values) {
      if (release(key)) timerRan = true;
      chain = links;
      try {
        return apply(callback, this, values);
      } finally {
        chain = 0;
      }
    };
    const id = apply(native, self, args);
    key = start + id;
    if (delay <= LATER_MS) waiting[delay <= SOON_MS && links <= LONGEST_CHAIN ? 'soon' : 'later'].add(key);
    return id;
  });
  intercept(window, cancel, (native, self, args) => {
    if (typeof args[0] === 'number') release(start + args[0]);
    return apply(native, self, args);
  });
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(args: any[]) => void} note
 */
function observe(owner, name, note) {
  intercept(owner, name, (native, self, args) => {
    note(args);
    return apply(native, self, args);
  });
}

function noteRequest() {
  if (atEnd) atEnd.requested = true;
}

/**
 * Shows the page's scroll listeners its end, and reports whether they asked for more or added it.
 * It is back before a frame is drawn, so nothing else sees it move.
 */
function reachEnd() {
  const { scrollHeight } = document.documentElement;
  const probe = (atEnd = { requested: false });
  for (const top of [scrollHeight, scrollY]) {
    scrollTo({ top, behavior: 'instant' });
    document.dispatchEvent(new Event('scroll', { bubbles: true }));
  }
  atEnd = null;
  return probe.requested || document.documentElement.scrollHeight > scrollHeight;
}

watchScheduler('setTimeout', 'clearTimeout');
watchScheduler('requestAnimationFrame', 'cancelAnimationFrame');
// Frameworks slice their rendering with messages.
observe(MessagePort.prototype, 'postMessage', () => { timerRan = true; });
// Its first report comes just after the next frame.
observe(IntersectionObserver.prototype, 'observe', ([target]) => {
  watched.add(target);
  requestAnimationFrame(() => {});
});
observe(IntersectionObserver.prototype, 'unobserve', ([target]) => watched.delete(target));
observe(window, 'fetch', noteRequest);
observe(XMLHttpRequest.prototype, 'send', noteRequest);
observe(Element.prototype, 'attachShadow', (args) => { closedRoots ||= args[0]?.mode === 'closed'; });

listen(`${CHANNEL}soon`, (event) => {
  if (timerRan || waiting.soon.size > 0) event.preventDefault();
  timerRan = false;
});
listen(`${CHANNEL}later`, (event) => waiting.later.size > 0 && event.preventDefault());
listen(`${CHANNEL}closedRoots`, (event) => closedRoots && event.preventDefault());
listen(`${CHANNEL}reachEnd`, (event) => reachEnd() && event.preventDefault());
listen(`${CHANNEL}showWatched`, () => {
  watched.forEach((target) => target.dispatchEvent?.(new Event(`${CHANNEL}watched`, { composed: true })));
});
