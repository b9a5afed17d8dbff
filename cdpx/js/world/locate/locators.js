// Reads a locator as Playwright's code writes it, such as getByRole('button', { name: 'Save' }).first(). Nothing in it is run.

const LOCATOR_START = /^\s*(?:page\.)?(?=getBy\w+\(|locator\()/;
const LOCATOR_TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/(?:\[(?:[^\]\\]|\\.)*\]|[^/\\[]|\\.)+\/[a-z]*|-?\w+|\S/gs;
const LONGEST_LOCATOR = 2000;

/** @typedef {string[]} Tokens Those still to read, with the next one last. */

/**
 * Returns the steps of a locator, or null if the selector is not written as one. Throws a SyntaxError if it is not valid.
 * @param {string} selector
 */
export function locatorSteps(selector) {
  if (!LOCATOR_START.test(selector)) return null;
  if (selector.length > LONGEST_LOCATOR) throw new SyntaxError(`a locator has at most ${LONGEST_LOCATOR} characters`);
  const tokens = [...selector.match(LOCATOR_TOKEN) ?? []].reverse();
  const steps = readCalls(tokens);
  if (tokens.length) throw new SyntaxError(`${tokens.pop()} follows the end of the locator`);
  return steps;
}

/** @param {Tokens} tokens @param {string} token */
function skipToken(tokens, token) {
  return tokens.at(-1) === token && !!tokens.pop();
}

/** @param {Tokens} tokens @param {string} token */
function needToken(tokens, token) {
  if (!skipToken(tokens, token)) throw new SyntaxError(`${token} is missing before ${tokens.at(-1) ?? 'the end'}`);
}

/**
 * @template T
 * @param {Tokens} tokens
 * @param {string} end
 * @param {(tokens: Tokens) => T} readItem
 */
function readList(tokens, end, readItem) {
  const items = [];
  while (!skipToken(tokens, end)) {
    items.push(readItem(tokens));
    if (tokens.at(-1) !== end) needToken(tokens, ',');
  }
  return items;
}

/** @param {Tokens} tokens @returns {ChainStep[]} */
function readCalls(tokens) {
  const steps = [];
  if (skipToken(tokens, 'page')) needToken(tokens, '.');
  do {
    const method = tokens.pop();
    needToken(tokens, '(');
    const [first, options] = readList(tokens, ')', readArgument);
    steps.push(...stepsOfCall(method, first, options));
  } while (skipToken(tokens, '.'));
  return steps;
}

/** @param {Tokens} tokens @returns {any} a locator among the arguments as its steps */
function readArgument(tokens) {
  const token = tokens.at(-1) ?? 'the end';
  if (/^(page|locator|getBy\w+)$/.test(token)) return readCalls(tokens);
  tokens.pop();
  if (token === '{') return Object.fromEntries(readList(tokens, '}', readOption));
  if (/^(true|false|-?\d+)$/.test(token)) return JSON.parse(token);
  if (/^["']./s.test(token)) return token.slice(1, -1).replace(/\\(.)/gs, (_, char) => (char === 'n' ? '\n' : char));
  const [, source, flags] = /^\/(.+)\/([a-z]*)$/s.exec(token) ?? [];
  if (source) return new RegExp(source, flags);
  throw new SyntaxError(`a value is missing before ${token}`);
}

/** @param {Tokens} tokens */
function readOption(tokens) {
  const name = tokens.pop()?.replace(/["']/g, '');
  needToken(tokens, ':');
  return [name, readArgument(tokens)];
}

/** @param {unknown} text @returns {TextPattern} */
function patternFor(text, exact = false) {
  if (text instanceof RegExp) return { text: text.source, flags: text.flags };
  if (typeof text !== 'string') throw new SyntaxError('a text in quotes is missing');
  return { text, exact };
}

/** @param {string | undefined} method @param {any} first @param {Record<string, any>} options @returns {ChainStep[]} */
function stepsOfCall(method, first, options = {}) {
  const pattern = () => patternFor(first, options.exact);
  switch (method) {
    case 'locator': return [{ kind: 'selector', selector: pattern().text }, ...stepsOfFilter(options)];
    case 'getByRole': return [stepOfRole(pattern().text, options)];
    case 'getByText': return [{ kind: 'text', pattern: pattern() }];
    case 'getByLabel': return [{ kind: 'label', pattern: pattern() }];
    case 'getByPlaceholder': return [{ kind: 'attribute', name: 'placeholder', pattern: pattern() }];
    case 'getByAltText': return [{ kind: 'attribute', name: 'alt', pattern: pattern() }];
    case 'getByTitle': return [{ kind: 'attribute', name: 'title', pattern: pattern() }];
    case 'getByTestId': return [{ kind: 'attribute', name: 'data-testid', pattern: patternFor(first, true) }];
    case 'filter': return stepsOfFilter(first ?? {});
    case 'first': return [{ kind: 'nth', index: 0 }];
    case 'last': return [{ kind: 'nth', index: -1 }];
    case 'nth':
      if (typeof first !== 'number') throw new SyntaxError('nth takes a whole number, counted from 0');
      return [{ kind: 'nth', index: first }];
    default: throw new SyntaxError(`${method}() works only in a script`);
  }
}

/** @param {string} role @param {Record<string, any>} options @returns {ChainStep} */
function stepOfRole(role, { name, exact, includeHidden, ...states }) {
  const unknown = Object.keys(states).find((key) => !/^(checked|disabled|expanded|level|pressed|selected)$/.test(key));
  if (unknown) throw new SyntaxError(`getByRole has no option ${unknown}`);
  return { kind: 'role', role: role.toLowerCase(), name: name === undefined ? name : patternFor(name, exact), includeHidden, states };
}

/** @param {Record<string, any>} options @returns {ChainStep[]} */
function stepsOfFilter(options) {
  return Object.entries(options).map(([kind, value]) => {
    if (kind === 'hasText' || kind === 'hasNotText') return { kind, pattern: patternFor(value) };
    if ((kind === 'has' || kind === 'hasNot') && Array.isArray(value)) return { kind, steps: value };
    if (kind === 'visible') return { kind, visible: !!value };
    throw new SyntaxError('a filter is hasText, hasNotText or visible, or has or hasNot with a locator');
  });
}
