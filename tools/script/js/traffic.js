// What listeners are given: requests, responses, console messages, dialogs and downloads.
import { Failure } from './failure.js';
import { call, poll } from './host.js';
import { publish } from './steps.js';

/** @import { DialogFacts, DownloadFacts, MessageFacts, RequestFacts, SentFacts } from './types' */

const BODY_TIMEOUT_MS = 30000;
const BODY_PAGE_CHARS = 200000;

/** @param {Record<string, string> | null | undefined} headers */
export function inLowerCase(headers) {
  return Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
}

export class Request {
  #facts;

  /** @param {SentFacts} facts */
  constructor(facts) { this.#facts = facts; }
  url() { return this.#facts.url; }
  method() { return this.#facts.method; }
  resourceType() { return this.#facts.type.toLowerCase(); }
  headers() { return inLowerCase(this.#facts.requestHeaders); }
  postData() { return this.#facts.postData; }
  postDataJSON() { return JSON.parse(this.#facts.postData ?? 'null'); }
  failure() { return this.#facts.failed ? { errorText: this.#facts.errorText } : null; }
  toJSON() { return `${this.method()} ${this.url()}`; }
}

export class Response {
  #facts;
  #pageId;

  /** @param {RequestFacts} facts @param {number} pageId */
  constructor(facts, pageId) {
    this.#facts = facts;
    this.#pageId = pageId;
  }

  url() { return this.#facts.url; }
  status() { return this.#facts.response?.status ?? 0; }
  statusText() { return this.#facts.response?.statusText ?? ''; }
  ok() { return this.status() >= 200 && this.status() < 300; }
  headers() { return inLowerCase(this.#facts.response?.responseHeaders); }
  request() { return new Request(this.#facts); }
  async json() { return JSON.parse(await this.text()); }

  async text() {
    const args = { requestId: this.#facts.requestId, pageId: this.#pageId };
    await poll(BODY_TIMEOUT_MS, async () => {
      const { finished, failed } = await call('browser.get_network_request', args);
      return finished || failed || undefined;
    }, () => new Failure('TIMEOUT', `the body of ${this.url()} is still arriving`, 'A stream that never ends cannot be read.'));
    let [text, offset] = ['', 0];
    do {
      const part = await call('browser.get_network_request', { ...args, includeBody: true, maxBodyChars: BODY_PAGE_CHARS, offset });
      if (part.bodyError) throw new Failure('NOT_FOUND', part.bodyError, 'Read a body before the page navigates.');
      if (part.bodyBase64) throw new Failure('UNSUPPORTED', `the body of ${this.url()} is not text`,
        'Save it with tools.browser_get_network_request and saveBodyPath.');
      [text, offset] = [text + part.body, part.nextOffset];
    } while (offset);
    return text;
  }

  toJSON() { return `${this.status()} ${this.url()}`; }
}

export class ConsoleMessage {
  #facts;

  /** @param {MessageFacts} facts */
  constructor(facts) { this.#facts = facts; }
  type() { return this.#facts.level; }
  text() { return this.#facts.text; }
  location() {
    return { url: this.#facts.url ?? '', lineNumber: (this.#facts.line ?? 1) - 1, columnNumber: (this.#facts.column ?? 1) - 1 };
  }
  toString() { return this.text(); }
  toJSON() { return this.text(); }
}

export class Dialog {
  #facts;
  #answer;

  /**
   * @param {DialogFacts} facts
   * @param {(resolution: {action: string, promptText?: string}) => Promise<void>} answer
   */
  constructor(facts, answer) {
    this.#facts = facts;
    this.#answer = answer;
  }

  type() { return this.#facts.type; }
  message() { return this.#facts.message; }
  defaultValue() { return this.#facts.defaultValue ?? ''; }
  /** @param {string} [promptText] */
  accept(promptText) { return this.#answer({ action: 'accept', promptText }); }
  dismiss() { return this.#answer({ action: 'dismiss' }); }
  toJSON() { return `${this.type()}: ${this.message()}`; }
}

export class Download {
  #facts;

  /** @param {DownloadFacts} facts */
  constructor(facts) { this.#facts = facts; }
  url() { return this.#facts.url; }
  suggestedFilename() { return this.#facts.suggestedFilename; }
  /** @param {string} path */
  async saveAs(path) { await call('browser.save_download', { downloadId: this.#facts.downloadId, path }); }
  toJSON() { return `${this.#facts.downloadId} ${this.suggestedFilename()}`; }
}

publish(Request, 'request');
publish(Response, 'response');
publish(ConsoleMessage, 'message');
publish(Dialog, 'dialog');
publish(Download, 'download');
