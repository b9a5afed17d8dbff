// Runs in the page's own world before its scripts. CDP has no cheap way to see
// timers, so this notes which ones an action starts. It adds no global, and
// talks to the isolated world through events on `performance`, whose listeners
// survive document.open().

/** A longer timer is a delay that the page intends, not part of an action. */
const LONGEST_TIMER_MS = 100;
/** Some lists start a drag only after the button has been held this long. */
const LONGEST_HOLD_MS = 700;
/** A loading page starts its endless loops too, so only short chains count. */
const CHAIN_WHILE_LOADING = 2;
/** How many awaits after a callback still count as its doing. */
const AWAITS_FOLLOWED = 4;

// The page may replace any of these later.
const { apply } = Reflect;
const NativeEvent = Event;
const defer = queueMicrotask.bind(window);
const listen = performance.addEventListener.bind(performance);
const dispatch = performance.dispatchEvent.bind(performance);

/** @type {Record<string, boolean>} */
let pending = Object.create(null);
let pendingCount = 0;
let longestTimer = LONGEST_TIMER_MS;
let longestChain = CHAIN_WHILE_LOADING;
/** How many timers led to the running code; Infinity if they predate the action. */
let chain = 0;
let turn = 0;
let closedRootAdded = false;

/** @param {number} links */
function runningAs(links) {
  chain = links;
  const mine = ++turn;
  let awaits = AWAITS_FOLLOWED;
  defer(function expire() {
    if (turn !== mine) return;
    if (awaits-- > 0) defer(expire);
    else chain = 0;
  });
}

/** @param {string} key */
function release(key) {
  if (!pending[key]) return false;
  delete pending[key];
  if (--pendingCount === 0) defer(() => dispatch(new NativeEvent(`${CHANNEL}idle`)));
  return true;
}

/**
 * skiff finds this name in a request's call stack, and does not wait for the request.
 * @param {Function} callback
 * @param {unknown} self
 * @param {unknown[]} args
 */
function unrelatedToAction(callback, self, args) {
  runningAs(Infinity);
  return apply(callback, self, args);
}

/**
 * A proxy, unlike a wrapper, still looks native.
 * @param {any} owner
 * @param {string} name
 * @param {(native: Function, self: unknown, args: any[]) => unknown} trap
 */
function intercept(owner, name, trap) {
  owner[name] = new Proxy(owner[name], { apply: trap });
}

/**
 * @param {string} start
 * @param {string} cancel
 * @param {string} pool which ids the two share
 * @param {(delay: unknown) => boolean} counts
 */
function watchScheduler(start, cancel, pool, counts) {
  intercept(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const links = chain + 1;
    let key = '';
    /** @this {unknown} @param {unknown[]} values */
    args[0] = function (...values) {
      if (!release(key)) return unrelatedToAction(callback, this, values);
      runningAs(links);
      return apply(callback, this, values);
    };
    const id = apply(native, self, args);
    if (links !== Infinity && links <= longestChain && counts(args[1])) {
      key = pool + id;
      pending[key] = true;
      pendingCount++;
    }
    return id;
  });
  intercept(window, cancel, (native, self, args) => {
    if (typeof args[0] === 'number') release(pool + args[0]);
    return apply(native, self, args);
  });
}

/** @param {number} links */
function restart(links) {
  pending = Object.create(null);
  pendingCount = 0;
  longestChain = links;
  longestTimer = LONGEST_TIMER_MS;
}

watchScheduler('setTimeout', 'clearTimeout', 'timer', (delay) => !(Number(delay) > longestTimer));
watchScheduler('setInterval', 'clearInterval', 'timer', () => false);
watchScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame', () => true);
intercept(Element.prototype, 'attachShadow', (native, self, args) => {
  closedRootAdded ||= args[0]?.mode === 'closed';
  return apply(native, self, args);
});
/** @param {Event} event */
const sayYes = (event) => event.preventDefault();
intercept(HTMLElement.prototype, 'attachInternals', (native, self, args) => {
  const internals = apply(native, self, args);
  listen(`${CHANNEL}internals ${/** @type {Element} */ (self).localName}`, sayYes);
  return internals;
});
if (document.documentElement) listen(`${CHANNEL}cameLate`, sayYes);

// A question is answered with yes by cancelling its event.
listen(`${CHANNEL}begin`, () => restart(Infinity));
listen(`${CHANNEL}hold`, () => { longestTimer = LONGEST_HOLD_MS; });
listen(`${CHANNEL}end`, () => restart(0));
listen(`${CHANNEL}busy`, (event) => pendingCount > 0 && event.preventDefault());
listen(`${CHANNEL}closedRoot`, (event) => {
  if (closedRootAdded) event.preventDefault();
  closedRootAdded = false;
});
