// A tab's listeners. The tab is asked for its events after each call, and at
// short intervals for as long as something listens.
import { Failure, hasCode } from './failure.js';
import { after, call, host } from './host.js';
import { outcome, runCallback } from './outcome.js';
import { ConsoleMessage, Dialog, Download, Request, Response } from './traffic.js';

/** @import { Tab } from './tab.js' */
/** @import { DialogFacts, Listener, RequestFacts, TabEvents } from './types' */

const INTERVAL_MS = 40;
const MESSAGE_EVENTS = ['console', 'pageerror'];
const REQUEST_EVENTS = ['request', 'response', 'requestfinished', 'requestfailed'];
const EVENTS = [...MESSAGE_EVENTS, ...REQUEST_EVENTS, 'dialog', 'popup', 'download', 'framenavigated', 'close'];

export class Events {
  #tab;
  /** @type {{event: string, listener: Listener, once: boolean, since: number, heard: boolean}[]} */
  #entries = [];
  #seen = { messages: 0, requests: 0, navigations: 0 };
  /** @type {Map<string, boolean>} Requests that have not ended, and whether each has had its response. */
  #unfinished = new Map();
  /** @type {Map<string, Promise<unknown>>} */
  #dialogs = new Map();
  #asking = Promise.resolve();
  #timer = 0;

  /** @param {Tab} tab */
  constructor(tab) { this.#tab = tab; }

  /** @param {string} event @param {Listener} listener */
  add(event, listener, once = false) {
    if (!EVENTS.includes(event)) {
      throw new Failure('UNSUPPORTED', `there is no event "${event}"; the nearest is "${host.nearest(String(event), EVENTS)}"`,
        `Listen for ${EVENTS.join(', ')}.`);
    }
    const now = this.#tab.status();
    if (!this.#wants(...MESSAGE_EVENTS)) this.#seen.messages = now.messageCount;
    if (!this.#wants(...REQUEST_EVENTS)) [this.#seen.requests, this.#unfinished] = [now.requestCount, new Map()];
    if (!this.#wants('framenavigated')) this.#seen.navigations = now.navigations;
    this.#entries.push({ event, listener, once, since: Date.now(), heard: false });
    this.#schedule();
  }

  /** @param {string} [event] @param {Listener} [listener] */
  remove(event, listener) {
    this.#entries = this.#entries.filter((entry) => (event && entry.event !== event) || (listener && entry.listener !== listener));
    if (!this.#entries.length) this.pause();
  }

  pause() {
    host.clearTimer(this.#timer);
    this.#timer = 0;
  }

  /** Returns the events that were listened for in vain. */
  unheard() { return this.#entries.filter((entry) => !entry.heard).map((entry) => entry.event); }

  /**
   * @param {string} event
   * @param {Listener} fits
   * @param {number} timeout
   * @returns {Promise<any>}
   */
  next(event, fits, timeout) {
    return new Promise((resolve, reject) => {
      /** @type {Listener} */
      const listener = async (value) => {
        if (!await fits(value)) return;
        stop();
        resolve(value);
      };
      const stop = () => {
        host.clearTimer(timer);
        this.remove(event, listener);
      };
      this.add(event, listener);
      const timer = timeout && after(timeout, () => {
        stop();
        reject(new Failure('TIMEOUT', `no matching ${event} event came within ${timeout} ms`,
          'Only later events count: start to wait before the step that causes it, and await both.'));
      });
    });
  }

  /** Delivers what has happened so far. */
  catchUp() {
    if (this.#entries.length) this.#asking = this.#asking.then(() => runCallback(() => this.#ask()));
    return this.#asking;
  }

  /**
   * Hands a dialog to the listeners or, as Playwright does, dismisses it if there are none.
   * @param {DialogFacts} facts
   */
  meet(facts) {
    if (!this.#dialogs.has(facts.dialogId)) this.#dialogs.set(facts.dialogId, this.#deliverDialog(facts));
    return this.#dialogs.get(facts.dialogId);
  }

  /** @param {DialogFacts} facts */
  async #deliverDialog(facts) {
    /** @type {Promise<void> | undefined} */
    let answered;
    const dialog = new Dialog(facts, (resolution) => {
      answered = this.#tab.act('browser.handle_dialog', { dialogId: facts.dialogId, ...resolution }).then(() => {});
      return answered;
    });
    if (this.#wants('dialog')) {
      await this.#emit('dialog', dialog);
    } else {
      await dialog.dismiss();
      const message = JSON.stringify(facts.message);
      host.warn(`The ${facts.type} ${message} was dismissed. To accept one, first call page.on('dialog', d => d.accept()).`);
    }
    await answered;
  }

  /** @param {string[]} events */
  #wants(...events) { return this.#entries.some((entry) => events.includes(entry.event)); }

  #schedule() {
    if (this.#timer || !this.#entries.length || outcome.ended) return;
    this.#timer = after(INTERVAL_MS, async () => {
      this.#timer = 0;
      await this.catchUp();
      this.#schedule();
    });
  }

  /** @param {string} event @param {unknown} value */
  #emit(event, value, at = Infinity) {
    const due = this.#entries.filter((entry) => entry.event === event && entry.since <= at);
    for (const entry of due) {
      entry.heard = true;
      if (entry.once) this.remove(event, entry.listener);
    }
    return Promise.all(due.map((entry) => runCallback(() => entry.listener(value))));
  }

  async #ask() {
    const [messages, requests] = [this.#wants(...MESSAGE_EVENTS), this.#wants(...REQUEST_EVENTS)];
    let news;
    try {
      news = /** @type {TabEvents} */ (await call('script.events', {
        pageId: this.#tab.id, popups: this.#wants('popup'), downloads: this.#wants('download'),
        ...(messages && { messages: this.#seen.messages }),
        ...(requests && { requests: this.#seen.requests, unfinished: [...this.#unfinished.keys()] }),
      }));
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND')) return; // the script's next step meets the same trouble, and reports it
      this.#emit('close', this.#tab.page);
      this.remove();
      return;
    }
    if (messages) this.#seen.messages = news.messageCount;
    if (requests) this.#seen.requests = news.requestCount;
    this.#deliver(news);
  }

  /** @param {TabEvents} news */
  #deliver(news) {
    if (news.missed) host.warn('Some events came faster than the logs hold them, and listeners missed those.');
    for (const facts of news.messages ?? []) {
      if (facts.type !== 'exception') this.#emit('console', new ConsoleMessage(facts));
      else this.#emit('pageerror', new Error(facts.text.replace(/^(Uncaught (\(in promise\) )?)?\w*Error: |\n +at [^]*/g, '')));
    }
    const known = this.#unfinished;
    this.#unfinished = new Map();
    for (const facts of news.requests ?? []) this.#advance(facts, known.get(facts.requestId));
    for (const { pageId, at } of news.newPopups ?? []) this.#emit('popup', this.#tab.sibling(pageId).page, at);
    for (const facts of news.newDownloads ?? []) this.#emit('download', new Download(facts), facts.at);
    if (news.navigations > this.#seen.navigations) this.#emit('framenavigated', this.#tab.page);
    this.#seen.navigations = Math.max(this.#seen.navigations, news.navigations);
    const dialog = news.openDialog;
    if (dialog && this.#wants('dialog')) runCallback(() => this.meet(dialog));
  }

  /**
   * @param {RequestFacts} facts
   * @param {boolean | undefined} answered undefined for a new request
   */
  #advance(facts, answered) {
    if (answered === undefined) this.#emit('request', new Request(facts));
    if (facts.response && !answered) this.#emit('response', new Response(facts, this.#tab.id));
    if (facts.failed || facts.finished) this.#emit(facts.failed ? 'requestfailed' : 'requestfinished', new Request(facts));
    else this.#unfinished.set(facts.requestId, !!facts.response);
  }
}
