// page.route. skiff holds each request of a routed tab until this module has answered it.
// Routes outlast their script: for a request that comes between scripts, skiff runs an empty one.
import { misuse } from './failure.js';
import { call, sleep } from './host.js';
import { runCallback } from './outcome.js';
import { publish } from './steps.js';
import { inLowerCase, Request } from './traffic.js';
import { addressTest } from './url.js';

/** @import { Tab } from './tab.js' */
/** @import { HeldFacts, Options, RouteHandler } from './types' */
/** @typedef {Parameters<typeof addressTest>[0]} Address */

/** Playwright's names for the ways to fail that a network rule has. Any other is a plain failure. */
const FAILURES = new Map([
  ['timedout', 'TimedOut'], ['connectionrefused', 'ConnectionRefused'], ['connectionreset', 'ConnectionReset'],
  ['namenotresolved', 'NameNotResolved'],
]);

const GRACE_MS = 5000;
const PAUSE_MS = 20;
/** What stands for a secret in all that a script is shown. */
const MASK = /(<|%3C)(secret|typed)(:|%3A)|\[masked\]/;

/** @type {{tab: Tab, pattern: Address, fits: (address: string) => boolean, handler: RouteHandler, left: number}[]} Newest first. */
let routes = [];
/** @type {Set<HeldFacts>} */
const unanswered = new Set();
/** @type {Promise<void> | undefined} */
let listening;
let closesAt = Infinity;

/** Takes up the routes that earlier scripts left. */
export function resumeRoutes() {
  unanswered.clear();
  closesAt = Infinity;
  listening = routes.length ? runCallback(listen) : undefined;
}

/** Lets handlers finish. New requests are taken for a while too, so that a slow handler does not hold up the others. */
export async function finishRoutes() {
  closesAt = Date.now() + GRACE_MS;
  await listening;
  while (unanswered.size && Date.now() < closesAt + GRACE_MS) await sleep(PAUSE_MS);
}

/** Returns the ids of the tabs that have routes. */
export function routedTabs() {
  routes = routes.filter((route) => route.left > 0);
  return routes.map((route) => route.tab.id);
}

/** @param {Tab} tab @param {Address} pattern @param {RouteHandler} handler @param {Options} options */
export async function addRoute(tab, pattern, handler, { times = Infinity }) {
  if (typeof handler !== 'function') throw misuse('page.route needs a handler', 'Pass one such as route => route.abort().');
  const fits = addressTest(pattern);
  await tab.act('script.route', {});
  routes.unshift({ tab, pattern, fits, handler, left: times });
  listening ??= runCallback(listen);
}

/** @param {Tab} tab @param {Address} [pattern] @param {RouteHandler} [handler] */
export function removeRoutes(tab, pattern, handler) {
  /** @param {Address} other */
  const isSame = (other) => other === pattern || (other instanceof RegExp && String(other) === String(pattern));
  routes = routes.filter((route) => route.tab !== tab || (pattern && !isSame(route.pattern)) || (handler && route.handler !== handler));
}

async function listen() {
  do {
    for (const facts of (await call('script.held')).requests ?? []) runCallback(() => handle(facts));
  } while (closesAt === Infinity || (unanswered.size && Date.now() < closesAt));
}

/** @param {HeldFacts} facts @param {object} [rule] as browser_add_network_rule takes it; without one, the request goes on */
async function answer(facts, rule) {
  unanswered.delete(facts);
  await call('script.answer', { id: facts.id, rule: rule && { pattern: '*', ...rule } });
}

/** @param {HeldFacts} facts */
async function handle(facts) {
  unanswered.add(facts);
  const fitting = routes.filter((route) => route.tab.id === facts.pageId && route.left > 0 && route.fits(facts.url));
  const asked = inLowerCase(facts.requestHeaders);
  if (fitting.length && facts.method === 'OPTIONS' && asked['access-control-request-method']) {
    // The server of a mocked request may not exist, so its preflight is answered here.
    return answer(facts, { action: 'mock', status: 204, headers: {
      'Access-Control-Allow-Methods': asked['access-control-request-method'],
      'Access-Control-Allow-Headers': asked['access-control-request-headers'],
      'Access-Control-Max-Age': '0',
    } });
  }
  /** @type {Options} */
  const changes = {};
  for (const route of fitting) {
    route.left--;
    await new Promise((fallBack) => {
      const handed = new Route(facts, changes, () => fallBack(undefined));
      runCallback(() => route.handler(handed, handed.request()));
    });
  }
  return answer(facts, changeRule(facts, changes));
}

/**
 * Returns the rule that sends a request on with changes, or undefined if there are none.
 * @param {HeldFacts} facts
 * @param {Options} changes
 */
function changeRule(facts, changes) {
  const { method, headers } = changes;
  const [url, postData] = [ifChanged(facts.url, changes.url), ifChanged(facts.postData, changes.postData)];
  const [shown, wanted] = [inLowerCase(facts.requestHeaders), inLowerCase(headers ?? facts.requestHeaders)];
  // Only what differs is sent, since the script was shown credentials masked.
  const differing = Object.keys({ ...shown, ...wanted }).filter((name) => shown[name] !== wanted[name]);
  if (!url && !method && !postData && !differing.length) return undefined;
  const changed = Object.fromEntries(differing.map((name) => [name, wanted[name] ?? '']));
  return { action: 'change', newUrl: url, newMethod: method, body: postData, headers: changed };
}

/**
 * Returns what a handler wants sent in place of what it was shown, or undefined for the same.
 * @param {string | null} shown
 * @param {unknown} wanted text, or data to send as JSON
 */
function ifChanged(shown, wanted) {
  const text = typeof wanted === 'string' ? wanted : JSON.stringify(wanted);
  if (text === shown) return undefined;
  if (MASK.test(shown ?? '') && MASK.test(text ?? '')) {
    throw misuse('the request holds a secret, and the change would send its mask in its place', 'Leave that part of the request as it is.');
  }
  return wanted;
}

class Route {
  #facts;
  #changes;
  #fallBack;

  /**
   * @param {HeldFacts} facts
   * @param {Options} changes what newer routes have changed
   * @param {() => void} fallBack hands the request to the next route
   */
  constructor(facts, changes, fallBack) {
    this.#facts = facts;
    this.#changes = changes;
    this.#fallBack = fallBack;
  }

  request() { return new Request(this.#facts); }

  /** @param {Options} options */
  fulfill({ status, headers, contentType, body, json, path } = {}) {
    const type = contentType ?? inLowerCase(headers)['content-type'] ?? (json === undefined ? undefined : 'application/json');
    return answer(this.#facts, {
      action: 'mock', status, headers: { ...inLowerCase(headers), 'content-type': type },
      body: json === undefined ? body : JSON.stringify(json), bodyPath: path,
    });
  }

  abort(reason = 'failed') { return answer(this.#facts, { action: 'block', error: FAILURES.get(reason) }); }
  async continue(changes = {}) { return answer(this.#facts, changeRule(this.#facts, { ...this.#changes, ...changes })); }

  async fallback(changes = {}) {
    Object.assign(this.#changes, changes);
    this.#fallBack();
  }

  toJSON() { return `route ${this.#facts.url}`; }
}

publish(Route, 'route');
