// Runs in the page's own world before its scripts. CDP has no cheap way to see
// timers, so this notes which ones an action starts. It adds no global, and
// talks to the isolated world through events on `performance`, whose listeners
// survive document.open().

/** A timer this short is a step of rendering, and is awaited even between the steps of one action. */
const BRIEF_TIMER_MS = 100;
/** A brief timer that sets itself again is a poll, unless it is so short that it only splits up long work. */
const SHORTEST_POLL_MS = 50;
/** Some lists start a drag only after the button has been held this long. */
const LONGEST_HOLD_MS = 700;
/** A longer timer is no debounce, but a delay that the page intends. */
const LONGEST_DELAY_MS = 1000;
/** A longer one is a timeout, whose end nobody expects to see. */
const LONGEST_NOTED_MS = 10_000;
/** A delay that has come round this often is a clock or a poll. */
const LOOP_REPEATS = 2;
/** The page's clock is coarser than its timers. */
const TIMER_SLACK_MS = 5;
/** A loading page starts its endless loops too, so only short chains count, and longer ones until it shows something. */
const CHAIN_WHILE_LOADING = 2;
const CHAIN_WHILE_STARTING = 20;
/** How many awaits after a callback still count as its doing. */
const AWAITS_FOLLOWED = 4;

// The page may replace any of these later.
export const { apply } = Reflect;
export const NativeEvent = Event;
const clock = performance.now.bind(performance);
const defer = queueMicrotask.bind(window);
export const listen = performance.addEventListener.bind(performance);
const allElements = document.getElementsByTagName('*');
const dispatch = performance.dispatchEvent.bind(performance);

/**
 * What the page has scheduled. skiff always waits for a timer or a frame, for a poll while it changes the
 * page, for a delay or an idle callback at the end of an action, and never for what is due later.
 * @typedef {'timer' | 'frame' | 'poll' | 'delay' | 'idle' | 'later'} Work
 */

/**
 * A document is starting until it shows something, and then loading. An action is reacting until the frame after its input.
 * @type {'starting' | 'loading' | 'reacting' | 'following' | 'resting'}
 */
let phase = 'starting';
/** @type {Record<string, Work>} */
let pending = Object.create(null);
let counts = { timer: 0, frame: 0, poll: 0, delay: 0, idle: 0, later: 0 };
/**
 * How often each delay of this load or action has come round, when, and how many elements a starting page had then.
 * @type {Record<number, {count: number, at: number, size: number}>}
 */
let rounds = Object.create(null);
/** How often the page has set each delay of its own accord. @type {Record<number, number>} */
const usualDelays = Object.create(null);
let briefTimer = BRIEF_TIMER_MS;
/** The timer whose callback is running. @type {{callback: Function, delay: number} | null} */
let running = null;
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
    else [chain, running] = [0, null];
  });
}

/**
 * Returns whether the work was awaited.
 * @param {string} key
 */
function release(key) {
  const work = pending[key];
  if (!work) return false;
  delete pending[key];
  if (--counts[work] === 0) defer(() => dispatch(new NativeEvent(`${CHANNEL}done`)));
  return work !== 'later';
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
export function intercept(owner, name, trap) {
  owner[name] = new Proxy(owner[name], { apply: trap });
}

/**
 * Returns what a step of rendering counts as now, if anything.
 * @param {Work} work
 * @returns {Work | null}
 */
function classifyStep(work) {
  if (phase === 'resting' || chain === Infinity) return null;
  if (phase === 'reacting' || phase === 'following' || chain < CHAIN_WHILE_LOADING) return work;
  return phase === 'starting' && chain < CHAIN_WHILE_STARTING ? 'delay' : null;
}

/**
 * @param {Function} callback
 * @param {number} delay
 * @returns {Work | null}
 */
function classifyTimer(callback, delay) {
  if (delay <= briefTimer) return classifyStep(delay >= SHORTEST_POLL_MS && running?.delay === delay ? 'poll' : 'timer');
  if (delay > LONGEST_DELAY_MS) return delay <= LONGEST_NOTED_MS && isByAction() ? 'later' : null;
  if (phase === 'resting' || phase === 'loading' || chain === Infinity) {
    usualDelays[delay] = (usualDelays[delay] ?? 0) + 1;
    return null;
  }
  if (phase === 'reacting') return 'delay';
  // After a response, nothing tells whose request it was. A poll gives itself away by its rhythm.
  const polls = chain === 0 && usualDelays[delay] >= LOOP_REPEATS;
  const rearms = running?.callback === callback && running.delay === delay;
  return polls || rearms || rounds[delay]?.count >= LOOP_REPEATS ? null : 'delay';
}

/**
 * Timers that ran side by side are one round, and a debounce that was set anew is none.
 * A starting page that grows from one round to the next is getting on, and not looping.
 * @param {number} delay of a timer that is due
 */
function countRound(delay) {
  const last = rounds[delay] ?? { count: 0, at: -Infinity, size: 0 };
  if (clock() - last.at < delay - TIMER_SLACK_MS) return;
  const size = phase === 'starting' && delay > briefTimer ? allElements.length : 0;
  rounds[delay] = { count: size > last.size ? 1 : last.count + 1, at: clock(), size };
}

/** Reports whether the running code is surely the action's doing. */
function isByAction() {
  return chain !== Infinity && (phase === 'reacting' || (phase === 'following' && chain > 0));
}

/**
 * @param {string} start
 * @param {string} cancel
 * @param {string} pool which ids the two share
 * @param {(callback: Function, delay: number) => Work | null} classify
 */
function watchScheduler(start, cancel, pool, classify) {
  intercept(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = typeof args[1] === 'object' ? 0 : args[1] | 0;
    const links = chain + 1;
    const byInput = phase === 'reacting';
    let key = '';
    /** @this {unknown} @param {unknown[]} values */
    args[0] = function (...values) {
      if (!release(key)) return unrelatedToAction(callback, this, values);
      runningAs(pool === 'idle' ? 1 : links);
      running = { callback, delay };
      if (!byInput) countRound(delay);
      return apply(callback, this, values);
    };
    const id = apply(native, self, args);
    const work = classify(callback, delay);
    if (work) {
      key = pool + id;
      pending[key] = work;
      counts[work]++;
    }
    return id;
  });
  intercept(window, cancel, (native, self, args) => {
    if (typeof args[0] === 'number') release(pool + args[0]);
    return apply(native, self, args);
  });
}

let steps = 0;

/** Has a running action wait for some work as it would for a brief timer. Returns what to call when that is over. */
export function beginStep() {
  const key = `step${++steps}`;
  if (chain !== Infinity && (phase === 'reacting' || phase === 'following')) {
    pending[key] = 'timer';
    counts.timer++;
  }
  return () => release(key);
}

/** @param {typeof phase} next */
function restart(next) {
  phase = next;
  pending = Object.create(null);
  counts = { timer: 0, frame: 0, poll: 0, delay: 0, idle: 0, later: 0 };
  rounds = Object.create(null);
  briefTimer = BRIEF_TIMER_MS;
}

function finishStarting() {
  if (phase !== 'starting') return;
  phase = 'loading';
  for (const key in pending) {
    if (pending[key] === 'delay' || pending[key] === 'idle') release(key);
  }
}

/**
 * A question is answered with yes by cancelling its event.
 * @param {string} question
 * @param {() => unknown} holds
 */
export function answer(question, holds) {
  listen(CHANNEL + question, (event) => holds() && event.preventDefault());
}

watchScheduler('setTimeout', 'clearTimeout', 'timer', classifyTimer);
// Only an interval's first tick counts. RxJS debounces with one that it then clears.
watchScheduler('setInterval', 'clearInterval', 'timer', (callback, delay) => (isByAction() ? classifyTimer(callback, delay) : null));
watchScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame', () => classifyStep('frame'));
watchScheduler('requestIdleCallback', 'cancelIdleCallback', 'idle', () => (phase === 'loading' ? null : classifyStep('idle')));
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

listen(`${CHANNEL}started`, finishStarting);
listen(`${CHANNEL}begin`, () => restart('reacting'));
listen(`${CHANNEL}hold`, () => { briefTimer = LONGEST_HOLD_MS; });
listen(`${CHANNEL}reacted`, () => { if (phase === 'reacting') phase = 'following'; });
listen(`${CHANNEL}end`, () => restart('resting'));
answer('busy', () => counts.timer + counts.frame);
for (const work of /** @type {Work[]} */ (Object.keys(counts))) answer(`pending ${work}`, () => counts[work]);
listen(`${CHANNEL}closedRoot`, (event) => {
  if (closedRootAdded) event.preventDefault();
  closedRootAdded = false;
});
