// A script's globals, and the functions that Go calls to run one.
import { Context } from './context.js';
import { Events } from './events.js';
import { expect } from './expect.js';
import { Failure, misuse, originOf } from './failure.js';
import { after, call, host } from './host.js';
import { useBrowserLocales } from './locale.js';
import { fail, outcome, runCallback } from './outcome.js';
import { Page } from './page.js';
import { finishRoutes, resumeRoutes, routedTabs } from './route.js';
import { logLine, plainEntries, show } from './show.js';
import { track, underWay } from './steps.js';
import { Tabs } from './tab.js';
import { URL, URLSearchParams } from './url.js';

/** @import { Ending, Options } from './types' */

const SAVED_STATE_CHARS = 4 << 20;
const SCRIPT_TOOL = /^browser[._](execute|run_code(_unsafe)?)$/;
const SWITCHING_TOOL = /(new|select|close)_page$|browser.tabs$|flow.run$|launch|connect|close$|popup$|import_storage_state$/;

/** Where to turn for the globals of a page or of Node.js. */
const ELSEWHERE = [
  { names: /^(document|window|location|localStorage|navigator)$/,
    next: 'A script runs outside the page. Use a locator, or page.evaluate.' },
  { names: /^(require|process|fs|Buffer)$/,
    next: 'This is not Node.js. Use page and context, import a .js file, or use tools.files_read_text and tools.files_write_text.' },
  { names: /^(chromium|browser)$/, next: 'The browser starts by itself. Use page, or context.newPage().' },
  { names: /^fetch$/, next: 'Use tools.web_fetch({url}).' },
  { names: /^Intl$/, next: 'Use toLocaleString, toLocaleDateString or localeCompare, which take the same locale and options.' },
  { names: /^test$/, next: 'Write the steps alone, without test(). page and expect are globals.' },
];

/** @type {Tabs} */
const tabs = new Tabs((tab) => new Page(tab, context));
/** @type {Context} */
const context = new Context(tabs, () => globals.page);
/** @type {Map<number, number>} Each interval's latest timer. */
const intervals = new Map();
let restored = false;

useBrowserLocales();

/** @param {unknown[]} values */
const log = (...values) => host.log(logLine(values));

/** @param {number} id */
function clearTimer(id) {
  host.clearTimer(intervals.get(id) ?? id);
}

/**
 * @param {string} name
 * @param {object} [args]
 */
async function callTool(name, args) {
  if (SCRIPT_TOOL.test(name)) throw misuse('a script cannot run another', 'Import a .js file, or call a function.');
  const reply = await call(name, args);
  // The page global follows a tool that switches tabs or replaces the browser.
  if (SWITCHING_TOOL.test(name)) globals.page = tabs.get(reply.pageId ?? 0).page;
  return reply;
}

const tools = new Proxy({}, {
  get: (_, name) => (typeof name === 'symbol' || name === 'then' || name === 'toJSON' ? undefined
    : (/** @type {object} */ args) => track(host.caller(), `tools.${name}()`, callTool(name, args))),
});

/** @type {{page: Page, state: Record<string, unknown>}} */
const globals = Object.assign(globalThis, {
  page: tabs.get(0).page, state: {}, context, tools, expect, URL, URLSearchParams,
  console: { log, info: log, warn: log, error: log, debug: log, dir: log, table: log },
  /** @param {Options} options */
  snapshot: ({ page = globals.page, ...options } = {}) => track(host.caller(), 'snapshot()', page.snapshot(options)),
  /** @param {Function} callback @param {number} [ms] @param {unknown[]} args */
  setTimeout: (callback, ms, ...args) => after(ms, () => runCallback(() => callback(...args))),
  /** @param {Function} callback @param {number} [ms] @param {unknown[]} args */
  setInterval(callback, ms = 1, ...args) {
    const tick = () => {
      intervals.set(id, after(ms, tick));
      runCallback(() => callback(...args));
    };
    const id = after(ms, tick);
    return id;
  },
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
});

/**
 * @param {string} savedState what an earlier process left, as JSON
 * @param {number} activeTab
 */
export function begin(savedState, activeTab) {
  if (!restored && savedState) globals.state = JSON.parse(savedState);
  restored = true;
  Object.assign(outcome, { ended: false, value: undefined, errors: [] });
  underWay.clear();
  intervals.clear();
  resumeRoutes();
  for (const tab of tabs.all) tab.events = new Events(tab);
  globals.page = tabs.get(activeTab).page;
}

/**
 * @param {Promise<void>} loaded the script's imports
 * @param {() => () => Promise<unknown>} script
 */
export function execute(loaded, script) {
  runCallback(async () => {
    await loaded;
    const value = await script()();
    // A script may also be one function of the page.
    outcome.value = typeof value === 'function' ? await value(globals.page) : value;
    await finishRoutes();
    outcome.ended = true;
    for (const tab of tabs.all) tab.events.pause();
    host.settle(false);
  });
}

export { fail };

/** @param {ConstructorParameters<typeof Failure>} parts */
export function failure(...parts) {
  return new Failure(...parts);
}

/**
 * Returns the JSON of an Ending.
 * @param {unknown[]} unhandled rejections
 * @param {boolean} timersLeft
 */
export function finish(unhandled, timersLeft) {
  const errors = [...outcome.errors, ...unhandled].map((error) => host.unwrap(error ?? String(error)));
  const [awaited] = underWay;
  /** @type {Ending} */
  const ending = {
    where: awaited?.where, awaited: awaited?.label, state: plainEntries(Object(globals.state), SAVED_STATE_CHARS), routed: routedTabs(),
  };
  if (errors.length) {
    Object.assign(ending, { error: explain(errors[0]), where: originOf(errors[0]) });
  } else if (!outcome.ended) {
    ending.error = explain(misuse('the script awaits a promise that nothing can settle', 'Look for a resolve that is never called.'));
  } else {
    if (outcome.value !== undefined) ending.value = host.cut(show(outcome.value));
    warnOfLeftovers(timersLeft);
  }
  return JSON.stringify(ending);
}

/** @param {boolean} timersLeft */
function warnOfLeftovers(timersLeft) {
  for (const { where, label } of underWay) host.warn(`${where}: ${label} was still waiting when the script ended, and was dropped.`);
  if (timersLeft && !underWay.size) host.warn('A timer was still pending when the script ended, and was dropped.');
  const unheard = new Set([...tabs.all].flatMap((tab) => tab.events.unheard()));
  for (const event of unheard) host.warn(`No ${event} event came. Listeners end with their script.`);
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof Failure) return { code: error.code, message: host.cut(error.message), next: error.next };
  const [, missing] = (error instanceof ReferenceError && /^(\S+) is not defined/.exec(error.message)) || [];
  const next = missing
    ? ELSEWHERE.find(({ names }) => names.test(missing))?.next
      ?? `Declare it: only state lasts between scripts. The nearest global is ${host.nearest(missing, Object.keys(globalThis))}.`
    : 'Correct the script, and leave out the steps that were done.';
  return { code: 'INVALID_ARGUMENT', message: host.cut(show(error)), next };
}
