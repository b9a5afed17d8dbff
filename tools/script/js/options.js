// The options that the API's methods take. An unknown one is treated as a tool's unknown argument is.
import { Failure, misuse } from './failure.js';
import { host } from './host.js';

/** Any method with options takes these. All but timeout ask for what skiff does anyway. */
const COMMON = ['timeout', 'noWaitAfter', 'strict'];
const CLICK = ['button', 'modifiers', 'force', 'clickCount', 'delay', 'steps'];
const CHANGES = ['url', 'method', 'headers', 'postData'];

/** Playwright has these, and they would change what a call does. */
const UNSUPPORTED = ['position', 'trial', 'sourcePosition', 'targetPosition', 'clip', 'mask', 'modifiers', 'referer'];

/**
 * @typedef {object} Signature
 * @property {number} at the place of the options among the arguments
 * @property {string[]} names the options, beside the common ones
 * @property {boolean} changes whether the method changes something
 */

/** @param {number} at @param {string[]} names @returns {Signature} */
const acts = (at, ...names) => ({ at, names, changes: true });
/** @param {number} at @param {string[]} names @returns {Signature} */
const reads = (at, ...names) => ({ at, names, changes: false });

/** @type {Record<string, Signature>} */
const FINDER = {
  getByText: reads(1, 'exact'), getByLabel: reads(1, 'exact'), getByPlaceholder: reads(1, 'exact'),
  getByAltText: reads(1, 'exact'), getByTitle: reads(1, 'exact'), waitForSelector: reads(1, 'state'),
};

/** @type {Record<string, Signature>} */
const LOCATOR = {
  click: acts(0, ...CLICK), dblclick: acts(0, ...CLICK), hover: acts(0, 'force'), dragTo: acts(1, 'force', 'steps'),
  check: acts(0, 'force'), uncheck: acts(0, 'force'), setChecked: acts(1, 'force'),
  fill: acts(1, 'force'), clear: acts(0, 'force'), selectOption: acts(1, 'force'), setInputFiles: acts(1),
  type: acts(1, 'delay'), pressSequentially: acts(1, 'delay'), press: acts(1, 'delay'),
  focus: acts(0), scrollIntoViewIfNeeded: acts(0), evaluate: acts(2),
  textContent: reads(0), innerText: reads(0), innerHTML: reads(0), inputValue: reads(0), getAttribute: reads(1),
  isChecked: reads(0), isDisabled: reads(0), isEnabled: reads(0), isEditable: reads(0), isVisible: reads(0), isHidden: reads(0),
  boundingBox: reads(0), ariaSnapshot: reads(0), screenshot: reads(0, 'path'), waitFor: reads(0, 'state'),
};

/** @type {Record<string, Signature>} */
const PAGE = {
  goto: acts(1, 'waitUntil'), reload: acts(0, 'waitUntil'), goBack: acts(0, 'waitUntil'), goForward: acts(0, 'waitUntil'),
  route: acts(2, 'times'), close: acts(0, 'reason'), dragAndDrop: acts(2, 'force', 'steps'),
  screenshot: reads(0, 'path', 'fullPage', 'labels'),
  waitForLoadState: reads(1), waitForURL: reads(1, 'waitUntil'), waitForNavigation: reads(0, 'url', 'waitUntil'),
  waitForFunction: reads(2, 'polling'), waitForEvent: reads(1, 'predicate'), waitForRequest: reads(1), waitForResponse: reads(1),
};

/** A page's short forms take a selector first. */
const SHORT_FORMS = Object.fromEntries(Object.entries(LOCATOR).map(([name, form]) => [name, { ...form, at: form.at + 1 }]));

/** @type {Record<string, Record<string, Signature> | undefined>} */
const SIGNATURES = {
  locator: { ...FINDER, ...LOCATOR },
  frameLocator: FINDER,
  page: { ...SHORT_FORMS, ...FINDER, ...PAGE },
  keyboard: { press: acts(1, 'delay'), type: acts(1, 'delay') },
  mouse: {
    click: acts(2, 'button', 'clickCount', 'delay'), dblclick: acts(2, 'button', 'delay'),
    move: acts(2, 'steps'), down: acts(0, 'button', 'clickCount'), up: acts(0, 'button', 'clickCount'),
  },
  route: {
    fulfill: acts(0, 'status', 'headers', 'contentType', 'body', 'json', 'path'),
    continue: acts(0, ...CHANGES), fallback: acts(0, ...CHANGES),
  },
  context: { newPage: acts(0), waitForEvent: reads(1, 'predicate') },
};

/**
 * Returns the failure of a call whose options cannot be honoured, if it has one.
 * @param {string} noun
 * @param {string} method
 * @param {unknown[]} args
 */
export function checkOptions(noun, method, args) {
  const signature = SIGNATURES[noun]?.[method];
  const options = signature && args[signature.at];
  if (!options || typeof options !== 'object') return undefined;
  const known = [...signature.names, ...COMMON];
  for (const [name, value] of Object.entries(options)) {
    if (known.includes(name) || value === undefined) continue;
    if (UNSUPPORTED.includes(name)) return unsupportedOption(name);
    const problem = `${noun}.${method} has no option ${name}; the nearest is ${host.nearest(name, known)}`;
    if (signature.changes) return misuse(problem, `Nothing was done. Use only ${known.join(', ')}.`);
    host.warn(`${problem}. It was ignored.`);
  }
  return undefined;
}

/** @param {string} name */
export function unsupportedOption(name) {
  return new Failure('UNSUPPORTED', `the option ${name} is not supported`, 'Leave it out, or use tools.NAME(args).');
}
