// Playwright's Page, with its keyboard and mouse.
import { Failure } from './failure.js';
import { Finder } from './finder.js';
import { call, callNow, poll, sleep } from './host.js';
import { chordOf, Locator, locatorFor, textOf } from './locator.js';
import { Query, written } from './query.js';
import { addRoute, removeRoutes } from './route.js';
import { publish } from './steps.js';
import { Response } from './traffic.js';
import { addressTest } from './url.js';

/** @import { Context } from './context.js' */
/** @import { Tab } from './tab.js' */
/** @import { Listener, Options, PageCode, Reply, RequestFacts, RouteHandler } from './types' */
/** @typedef {Parameters<typeof addressTest>[0]} Address */

const NAVIGATION_TIMEOUT_MS = 30000;
const LONGEST_NAVIGATION_MS = 300000;

/** A locator's methods that a page offers with a selector. A reading takes the first match; an action is strict. */
const READINGS = 'textContent innerText innerHTML getAttribute inputValue isVisible isHidden isEnabled isDisabled isChecked isEditable'
  .split(' ');
const ACTIONS = 'click dblclick hover focus fill type press check uncheck setChecked selectOption setInputFiles'.split(' ');

class Keyboard {
  #tab;

  /** @param {Tab} tab */
  constructor(tab) { this.#tab = tab; }
  /** @param {string} key */
  async press(key) { await this.#tab.act('browser.press', { key: chordOf(key) }); }
  /** @param {string} text */
  async type(text) { await this.#tab.act('browser.type', { text: textOf(text) }); }
  /** @param {string} text */
  insertText(text) { return this.type(text); }
}

class Mouse {
  #tab;

  /** @param {Tab} tab */
  constructor(tab) { this.#tab = tab; }
  /** @param {number} x @param {number} y @param {Options} options */
  async click(x, y, { button, clickCount } = {}) { await this.#tab.act('browser.click_at', { x, y, button, clickCount }); }
  /** @param {number} x @param {number} y */
  dblclick(x, y, options = {}) { return this.click(x, y, { ...options, clickCount: 2 }); }
  /** @param {number} x @param {number} y @param {Options} options */
  async move(x, y, { steps } = {}) { await this.#tab.act('script.mouse_move', { x, y, steps }); }
  /** @param {Options} options */
  async down({ button, clickCount } = {}) { await this.#tab.act('script.mouse_button', { down: true, button, clickCount }); }
  /** @param {Options} options */
  async up({ button, clickCount } = {}) { await this.#tab.act('script.mouse_button', { button, clickCount }); }
  /** @param {number} dx @param {number} dy */
  async wheel(dx, dy) { await this.#tab.act('script.mouse_wheel', { dx, dy }); }
}

export class Page extends Finder {
  #tab;
  #context;

  /** @param {Tab} tab @param {Context} context */
  constructor(tab, context) {
    super(new Query(tab), locatorFor);
    this.#tab = tab;
    this.#context = context;
  }

  get pageId() { return this.#tab.id || this.#tab.status().tab; }
  get keyboard() { return new Keyboard(this.#tab); }
  get mouse() { return new Mouse(this.#tab); }
  context() { return this.#context; }
  mainFrame() { return this; }
  url() { return this.#tab.status().address; }
  title() { return this.#ofDocument('title'); }
  content() { return this.#ofDocument('outerHTML'); }
  /** @param {number} timeout */
  setDefaultTimeout(timeout) { this.#tab.timeout = timeout; }

  /** @param {string} fact @returns {Promise<string>} */
  #ofDocument(fact) { return new Query(this.#tab, { legs: [[{ kind: 'selector', selector: ':root' }]] }).fact({}, fact); }

  /**
   * Returns the outline, with the options of browser_take_snapshot.
   * @param {Options} options
   * @returns {Promise<string>}
   */
  async snapshot(options = {}) {
    const { text = '', nextOffset } = await this.#tab.read('browser.take_snapshot', { format: 'outline', ...options });
    return nextOffset ? `${text}\n[It goes on at snapshot({offset: ${nextOffset}}).]` : text;
  }

  /** @param {Options} options */
  async screenshot(options = {}) {
    const args = { path: options.path, fullPage: options.fullPage ?? false, labels: options.labels };
    return (await this.#tab.read('browser.screenshot', args)).path;
  }

  /** @param {PageCode} code @param {unknown} [arg] */
  evaluate(code, arg) {
    if (arg instanceof Locator) return arg.evaluate(code);
    return this.#tab.evaluate(code, arg);
  }

  /** @param {PageCode | {path?: string, content?: string}} code @param {unknown} [arg] */
  async addInitScript(code, arg) {
    const source = typeof code === 'function' ? `(${code}\n)(${JSON.stringify(arg)})` : code;
    await this.#tab.act('script.init_script', typeof source === 'string' ? { source } : { source: source.content, path: source.path });
  }

  /** @param {string} from @param {string} to */
  dragAndDrop(from, to, options = {}) { return this.locator(from).dragTo(this.locator(to), options); }

  // The tab

  /** @param {{width: number, height: number}} size */
  async setViewportSize({ width, height }) { await this.#tab.act('browser.resize', { width, height }); }
  async bringToFront() { await call('browser.select_page', { pageId: this.pageId, snapshot: false }); }
  async close() { await this.#tab.act('browser.close_page', { pageId: this.pageId }); }
  isClosed() { return !callNow('browser.list_pages').pages?.some((/** @type {Reply} */ tab) => tab.pageId === this.#tab.id); }

  /** @param {Options} options */
  async emulateMedia(options = {}) {
    await this.#tab.act('browser_emulate_media', options);
  }

  // Requests

  /** @param {Record<string, string>} headers */
  async setExtraHTTPHeaders(headers) {
    await this.#tab.act('script.headers', { headers: Object.entries(headers).map(([name, value]) => ({ name, value })) });
  }

  /** @param {Address} pattern @param {RouteHandler} handler */
  route(pattern, handler, options = {}) { return addRoute(this.#tab, pattern, handler, options); }
  /** @param {Address} pattern @param {RouteHandler} [handler] */
  async unroute(pattern, handler) { removeRoutes(this.#tab, pattern, handler); }
  async unrouteAll() { removeRoutes(this.#tab); }

  // Navigating

  /** @param {unknown} url */
  async goto(url, options = {}) {
    return this.#responseOf(await this.#tab.goto({ url: String(url), ...arrival(options), ...limit(options) }));
  }
  async reload(options = {}) { return this.#responseOf(await this.#tab.act('browser.reload', { ...arrival(options), ...limit(options) })); }
  async goBack(options = {}) { await this.#tab.act('browser.back', arrival(options)); }
  async goForward(options = {}) { await this.#tab.act('browser.forward', arrival(options)); }

  /** @param {Reply} arrived */
  async #responseOf(arrived) {
    const [address, pageId] = [(arrived.payloadUrl ?? arrived.url).replace(/#.*/, ''), this.#tab.id];
    /** @type {RequestFacts[]} */
    const requests = (await call('browser.list_network_requests', { pageId, urlContains: address, limit: 300 })).requests ?? [];
    const requestId = requests.findLast((request) => request.url.replace(/#.*/, '') === address)?.requestId;
    if (!requestId) return null;
    const facts = await call('browser.get_network_request', { pageId, requestId });
    return new Response(/** @type {RequestFacts} */ ({ ...facts, requestId, url: address }), pageId);
  }

  // Waiting

  /** @param {number} ms */
  async waitForTimeout(ms) {
    await sleep(ms);
    await this.#tab.events.catchUp();
  }

  /** @param {Options} options */
  waitForLoadState(state = 'load', options = {}) { return this.#waitToArrive(() => true, state, options, `reach ${state}`); }

  /** @param {Address} pattern @param {Options} options */
  waitForURL(pattern, options = {}) {
    return this.#waitToArrive(addressTest(pattern), options.waitUntil ?? 'load', options, `load ${written(pattern)}`);
  }

  /** @param {Options} options */
  async waitForNavigation(options = {}) {
    const fits = options.url ? addressTest(options.url) : () => true;
    await this.waitForEvent('framenavigated', { predicate: () => fits(this.url()), timeout: options.timeout });
    await this.waitForLoadState(options.waitUntil, options);
  }

  /** @param {(address: string) => boolean} fits @param {string} stage @param {Options} options @param {string} goal */
  async #waitToArrive(fits, stage, options, goal) {
    const timeout = this.#tab.timeoutOf(options);
    await poll(timeout, async () => {
      const { reached, address } = await this.#tab.read('script.events', { stage });
      return (reached && fits(address)) || undefined;
    }, () => new Failure('TIMEOUT', `the page did not ${goal} within ${timeout} ms; it is at ${this.url()}`,
      'Return snapshot() to see what it shows, or allow a longer timeout.'));
    await this.#tab.events.catchUp();
  }

  /** @param {PageCode} code @param {unknown} [arg] @param {Options} options */
  async waitForFunction(code, arg, options = {}) {
    const timeout = this.#tab.timeoutOf(options);
    const value = await poll(timeout, async () => (await this.evaluate(code, arg)) || undefined,
      () => new Failure('TIMEOUT', `the function gave nothing true within ${timeout} ms`,
        'Return snapshot() to see what the page holds, or allow a longer timeout.'));
    return { jsonValue: async () => value };
  }

  /** @param {string} event @param {Options | Listener} options */
  waitForEvent(event, options = {}) {
    const { predicate = () => true, ...rest } = typeof options === 'function' ? { predicate: options } : options;
    return this.#tab.events.next(event, predicate, this.#tab.timeoutOf(rest));
  }

  /** @param {string | RegExp | Listener} pattern */
  waitForRequest(pattern, options = {}) { return this.waitForEvent('request', { ...options, predicate: trafficTest(pattern) }); }
  /** @param {string | RegExp | Listener} pattern */
  waitForResponse(pattern, options = {}) { return this.waitForEvent('response', { ...options, predicate: trafficTest(pattern) }); }

  /** @param {string} event @param {Listener} listener */
  on(event, listener) { this.#tab.events.add(event, listener); }
  /** @param {string} event @param {Listener} listener */
  once(event, listener) { this.#tab.events.add(event, listener, true); }
  /** @param {string} event @param {Listener} listener */
  off(event, listener) { this.#tab.events.remove(event, listener); }
  /** @param {string} [event] */
  removeAllListeners(event) { this.#tab.events.remove(event); }

  toJSON() { return `page ${this.#tab.id}`; }
}

/** @param {Options} options */
function arrival({ waitUntil = 'load' }) {
  return { waitUntil, snapshot: false };
}

/** @param {Options} options */
function limit({ timeout = NAVIGATION_TIMEOUT_MS }) {
  return { timeoutMs: timeout || LONGEST_NAVIGATION_MS };
}

/**
 * @param {string | RegExp | Listener} pattern
 * @returns {Listener}
 */
function trafficTest(pattern) {
  if (typeof pattern === 'function') return pattern;
  const fits = addressTest(pattern);
  return (traffic) => fits(traffic.url());
}

for (const name of [...READINGS, ...ACTIONS]) {
  /** @this {Page} @param {string} selector @param {unknown[]} args */
  const shorthand = function (selector, ...args) {
    const all = this.locator(selector);
    const locator = READINGS.includes(name) ? all.first() : all;
    return Reflect.get(locator, name).apply(locator, args);
  };
  Object.defineProperty(Page.prototype, name, { value: shorthand, writable: true });
}

publish(Page, 'page', (_, method, [first]) =>
  `page.${method}(${typeof first === 'string' && !/^(evaluate|addInitScript)$/.test(method) ? written(first) : ''})`);
publish(Keyboard, 'keyboard');
publish(Mouse, 'mouse');
