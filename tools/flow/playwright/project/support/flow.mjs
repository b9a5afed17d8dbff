// The fixture `flow`: the steps of flows that take more than one call of Playwright.
import { resolve } from 'node:path';
import { expect, test as base } from '@playwright/test';
import { openShadowRoots } from './counting.mjs';
import { loadSession, pathOf, restoreSessionStorage, settings } from './session.mjs';

export { expect };
export { expectCount } from './counting.mjs';
export * from './locators.mjs';
export * from './words.mjs';

class Flow {
  #base;
  #tabs;
  #answers = [];
  #answered = 0;
  #awaited = 0;
  #chooser;
  #requests = new Set();
  #errors = new Map();
  /** Dialogs that no step answers. */
  surprises = [];

  constructor(page, baseUrl) {
    this.#base = baseUrl.replace(/\/$/, '');
    this.#tabs = [page];
    page.context().on('page', (tab) => this.#tabs.push(tab));
    page.context().on('request', (request) => ['fetch', 'xhr'].includes(request.resourceType()) && this.#requests.add(request));
    for (const end of ['requestfinished', 'requestfailed']) page.context().on(end, (request) => this.#requests.delete(request));
    this.#watchErrors(page);
    page.context().on('page', (tab) => this.#watchErrors(tab));
    page.context().on('dialog', async (dialog) => {
      const answer = this.#answers.shift();
      if (!answer) this.surprises.push(`${dialog.type()}: ${dialog.message()}`);
      await (answer?.accept ? dialog.accept(answer.text ?? dialog.defaultValue()) : dialog.dismiss());
      if (answer) this.#answered++;
    });
  }

  /** Keeps what a tab's present document has thrown or logged as an error. A failed request is the browser's line, not the page's. */
  #watchErrors(tab) {
    this.#errors.set(tab, []);
    const note = (text) => this.#errors.get(tab).push(text);
    tab.on('pageerror', (error) => note(String(error)));
    tab.on('console', (line) => ['error', 'assert'].includes(line.type()) && line.args().length > 0 && note(line.text()));
    tab.on('response', (response) => {
      if (response.request().isNavigationRequest() && !response.frame().parentFrame()) this.#errors.set(tab, []);
    });
  }

  async noErrors(page) {
    await page.waitForLoadState();
    expect(this.#errors.get(page), 'errors in the console').toEqual([]);
  }

  address(url) {
    if (!url.startsWith('/')) return url;
    if (!this.#base) throw new Error('The flow has no baseUrl. Set BASE_URL.');
    return this.#base + url;
  }

  /** Returns a test of a whole address, or of all from its path on, in which * stands for any text. */
  at(pattern) {
    const relative = pattern.startsWith('/');
    const prefix = relative && this.#base ? new URL(this.#base).pathname.replace(/\/$/, '') : '';
    const parts = (prefix + pattern).split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
    return new RegExp(`^${relative ? '[a-z]+://[^/]*' : ''}${parts.join('.*')}${/^https?:\/\/[^/]*$/.test(pattern) ? '/?' : ''}$`);
  }

  /** Returns a tab, counted from 1 in the order of opening, once it is open. */
  async tab(number) {
    await expect.poll(() => this.#tabs.length, `tab ${number} opens`).toBeGreaterThanOrEqual(number);
    return this.#tabs[number - 1];
  }

  /** Closes a tab, and returns the one to go on in. */
  async close(number, current) {
    await (await this.tab(number)).close();
    return current.isClosed() ? this.#tabs.findLast((tab) => !tab.isClosed()) : current;
  }

  /** Playwright must know the answer before the step that opens the dialog. */
  willAnswer(answer) {
    this.#answers.push(answer);
  }

  async answered() {
    await expect.poll(() => this.#answered, 'the dialog opens').toBeGreaterThanOrEqual(++this.#awaited);
  }

  willChoose(page) {
    this.#chooser = page.waitForEvent('filechooser');
    this.#chooser.catch(() => {}); // upload reports it
  }

  /** Gives files of skiff's workspace to an input, to what opens a chooser or, with no target, to the open chooser. */
  async upload(files, target) {
    const paths = files.map((file) => resolve(process.env.WORKSPACE || pathOf(settings.workspace), file));
    if (await target?.evaluate((el) => el.localName === 'input')) return target.setInputFiles(paths);
    if (target) {
      this.willChoose(target.page());
      await target.click();
    }
    return (await this.#chooser).setFiles(paths);
  }

  async select(target, values) {
    if (await target.evaluate((el) => el.localName === 'select')) return target.selectOption(values);
    const option = async (name) => (await (await target.elementHandle()).ownerFrame()).getByRole('option', { name, exact: true });
    for (const name of values) {
      const choice = await option(name);
      if (!(await choice.isVisible())) await target.click();
      await choice.click();
    }
  }

  /** Drags through stops, each a locator or a point {x, y}. The last may be a distance {dx, dy} from the first. */
  async drag(page, ...stops) {
    let start;
    for (const stop of stops) {
      const point = await pointOf(stop, start);
      await page.mouse.move(point.x, point.y, { steps: start ? 8 : 1 });
      if (!start) await page.mouse.down();
      start ??= point;
    }
    await page.mouse.up();
  }

  async copy(page, text) {
    await page.context().grantPermissions(['clipboard-write']);
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  }

  /** Waits until the page has answered the last input, and its requests have ended. */
  async settled(page, timeout) {
    await page.evaluate(() => new Promise((done) => { requestAnimationFrame(() => requestAnimationFrame(done)); }));
    await expect.poll(() => this.#requests.size, { message: 'no request is under way', timeout }).toBe(0);
  }

  /** Scrolls the box around target, or turns the wheel if nothing scrolls. A list at its end gets a moment to load more. */
  async scroll(target, { left = 0, top = 0, absolute = false }) {
    const frame = await (await target.elementHandle()).contentFrame();
    const native = await (frame?.locator(':root') ?? target).evaluate(async (el, move) => {
      const view = el.ownerDocument.defaultView;
      const scrolls = (box) => /auto|scroll/.test(view.getComputedStyle(box).overflow) && (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth);
      let box = el;
      while (box && !scrolls(box)) box = box.parentElement ?? box.getRootNode().host;
      box ??= el.ownerDocument.scrollingElement;
      const atEnd = () => move.top > 0 && box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
      const pause = () => new Promise((done) => { view.setTimeout(done, 50); });
      for (let tries = 40; tries > 0 && atEnd(); tries--) await pause();
      box[move.absolute ? 'scrollTo' : 'scrollBy']({ left: move.left, top: move.top, behavior: 'instant' });
      await pause();
      return box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
    }, { left, top, absolute });
    if (native || absolute) return;
    const page = target.page();
    const { width, height } = page.viewportSize();
    const { x, y } = await target.evaluate((el) => el.matches(':root')) ? { x: width / 2, y: height / 2 } : await pointOf(target);
    await page.mouse.move(x, y);
    await page.mouse.wheel(left, top);
  }

  /** Enters a secret from the environment, and only at the origin under test. */
  async fillSecret(target, key) {
    const value = process.env[`SKIFF_SECRET_${key}`];
    if (!value) throw new Error(`Set SKIFF_SECRET_${key}.`);
    const field = await target.elementHandle();
    const origin = new URL((await field.ownerFrame()).url()).origin;
    if (origin !== new URL(this.address('/')).origin) throw new Error(`The secret ${key} may not be entered at ${origin}.`);
    // Not fill(value), whose failure would quote the value.
    await field.fill('');
    await field.type(value).catch(() => {
      throw new Error(`The secret ${key} could not be typed.`);
    });
  }
}

async function pointOf(stop, start) {
  if ('x' in stop) return stop;
  if (!stop.boundingBox) return { x: start.x + (stop.dx ?? 0), y: start.y + (stop.dy ?? 0) };
  await stop.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await stop.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export const test = base.extend({
  session: ['', { option: true }],
  flowBase: ['', { option: true }],
  storageState: async ({ session }, use) => use(loadSession(session)?.state),
  flow: async ({ page, flowBase, storageState }, use) => {
    await page.context().addInitScript(openShadowRoots);
    await restoreSessionStorage(page, storageState);
    const flow = new Flow(page, process.env.BASE_URL || flowBase);
    await use(flow);
    expect(flow.surprises, 'dialogs that no step answers').toEqual([]);
  },
});
