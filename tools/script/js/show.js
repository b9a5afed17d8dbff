// Values as text, for the log and the result, and state as plain data.

/**
 * Writes a value as JSON, but spells out what JSON would drop or refuse.
 * @param {unknown} value
 * @returns {string}
 */
export function show(value) {
  const plain = spelledOut(value);
  if (typeof plain === 'string') return plain;
  /** @type {unknown[][]} The objects being written, as JSON.stringify holds them and as the script does. */
  const [holders, originals] = [[], []];
  return JSON.stringify(value, function (_, inner) {
    originals.length = holders.length = holders.lastIndexOf(this) + 1;
    if (inner && typeof inner === 'object' && originals.includes(inner)) return '<circular>';
    const written = spelledOut(inner);
    holders.push(written);
    originals.push(inner);
    return written;
  }) ?? 'undefined';
}

/** @param {unknown} value */
function spelledOut(value) {
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof Promise) return '<promise: await it>';
  if (typeof value === 'function') return `<function ${value.name}>`;
  const unwritable = typeof value === 'bigint' || typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value));
  return unwritable || value instanceof Error || value instanceof RegExp ? String(value) : value;
}

/**
 * Joins the arguments of console.log, filling in %s and its kin.
 * @param {unknown[]} values
 */
export function logLine(values) {
  if (!values.length) return '';
  const [first, ...rest] = values;
  const head = typeof first === 'string' ? first.replace(/%[sdifoOj]/g, (mark) => (rest.length ? show(rest.shift()) : mark)) : show(first);
  return [head, ...rest.map(show)].join(' ');
}

/**
 * Returns the JSON of the entries of state that JSON would give back as they are, up to a size.
 * @param {Record<string, unknown>} state
 * @param {number} room in characters
 */
export function plainEntries(state, room) {
  const entries = [];
  for (const key of Object.keys(state)) {
    try {
      const json = JSON.stringify(state[key], refuseLiveObjects);
      if (json === undefined || json.length > room) continue;
      room -= json.length;
      entries.push(`${JSON.stringify(key)}:${json}`);
    } catch {
      // It lasts as long as this process does.
    }
  }
  return `{${entries.join(',')}}`;
}

/**
 * @this {Record<string, unknown>}
 * @param {string} key
 * @param {unknown} value
 */
function refuseLiveObjects(key, value) {
  const original = this[key];
  if (Object(original) === original && ![Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(original))) {
    throw new TypeError('not plain data');
  }
  return value;
}
