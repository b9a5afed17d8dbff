/**
 * Writes a logged object with what it holds. Only descriptors are read, so no getter runs.
 * @this {any}
 * @param {{name: string, text?: string}[]} logged its first members when it was logged, with the values that are known from then
 * @param {boolean} more whether it had others
 */
export function spell(logged, more) {
  const [DEEPEST, MOST_MEMBERS] = [6, 30];
  let room = 4000;
  /** @type {unknown[]} */
  const path = [];
  /** @param {string} text */
  const spend = (text) => {
    const part = text.slice(0, Math.max(room, 0));
    room -= part.length + 2;
    return part;
  };

  /**
   * @template T
   * @param {Iterable<T>} items
   * @param {(item: T) => string} write
   */
  function list(items, write) {
    const parts = [];
    for (const item of items) {
      if (parts.length === MOST_MEMBERS || room <= 0) return `${parts.join(', ')}, ...`;
      parts.push(write(item));
    }
    return parts.join(', ');
  }

  /**
   * @param {any} object
   * @param {string | number} key
   */
  function member(object, key) {
    const known = path.length === 1 && logged.find(({ name }) => name === String(key))?.text;
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    return known || (descriptor?.get ? 'accessor' : value(descriptor?.value));
  }

  /** @param {any} object */
  function members(object) {
    if (object instanceof Map) return `Map {${list(object, ([key, item]) => `${value(key)} => ${value(item)}`)}}`;
    if (object instanceof Set) return `Set {${list(object, value)}}`;
    const then = path.length === 1 && !more && logged.length > 0 ? logged.map(({ name }) => name) : null;
    if (Array.isArray(object)) return `[${list(/** @type {Iterable<any>} */ (then ?? object.keys()), (key) => member(object, key))}]`;
    const keys = then ?? (ArrayBuffer.isView(object) ? [] : Object.keys(object));
    const kind = Object.prototype.toString.call(object).slice('[object '.length, -1);
    if (!keys.length && kind !== 'Object') return kind;
    return `{${list(keys, (key) => `${spend(key)}: ${member(object, key)}`)}}`;
  }

  /**
   * @param {any} item
   * @returns {string}
   */
  function value(item) {
    if (typeof item === 'string') return JSON.stringify(spend(item));
    if (typeof item === 'function') return spend('function');
    if (typeof item !== 'object' || item === null) return spend(typeof item === 'bigint' ? `${item}n` : String(item));
    if (item instanceof Error || item instanceof RegExp || item instanceof URL) return spend(String(item));
    if (item instanceof Date) return spend(item.toJSON() ?? 'Invalid Date');
    if (item instanceof Element) return spend(`<${item.localName}${item.id && `#${item.id}`}>`);
    if (item === globalThis || item instanceof Node) return spend(item.constructor.name);
    if (path.includes(item)) return spend('(circular)');
    if (path.length === DEEPEST) return spend('...');
    path.push(item);
    const text = members(item);
    path.pop();
    return text;
  }

  return value(this);
}
