// Errors with a code and a next step, and where in the script they arose.

export class Failure extends Error {
  /**
   * @param {string} code as in cdpx/fault
   * @param {string} message
   * @param {string} next
   */
  constructor(code, message, next, where = '') {
    super(message);
    this.name = code === 'TIMEOUT' ? 'TimeoutError' : 'Error';
    this.code = code;
    this.next = next;
    if (where) noteOrigin(this, where);
  }
}

/** @type {WeakMap<object, string>} A stack does not reach back across an await. */
const origins = new WeakMap();

/**
 * @param {unknown} error
 * @param {string} where
 */
export function noteOrigin(error, where) {
  if (error instanceof Error && !originOf(error)) origins.set(error, where);
}

/**
 * Returns the place in the caller's code that an error came from, as script.place writes it.
 * @param {unknown} error
 */
export function originOf(error) {
  if (!(error instanceof Error)) return '';
  const frames = [...String(error.stack).matchAll(/^\tat (?:.*? \()?(.+):(\d+):\d+\(\d+\)\)?$/gm)];
  const [, file, line] = frames.find(([, name]) => !name.startsWith('skiff:')) ?? [];
  return origins.get(error) ?? (file ? `${file === 'script' ? '' : `${file} `}line ${line}` : '');
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof Failure && codes.includes(error.code);
}

/**
 * @param {string} message
 * @param {string} next
 */
export function misuse(message, next) {
  return new Failure('INVALID_ARGUMENT', message, next);
}
