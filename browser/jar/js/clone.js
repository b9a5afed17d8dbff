// What IndexedDB can store, as JSON, in the encoding of Playwright's storage state.
// A value that Playwright has no form for is its `undefined` with a member added, which only skiff reads.

/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};

/** @type {Record<string, unknown>} */
const CONSTANTS = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

/** The bytes of one Blob beyond which reading it is pointless, since no file could hold it. */
const MAX_BLOB_BYTES = 16 << 20;

/** Thrown for a value that cannot be saved. Its message names what the value is. */
export class Unsavable extends Error {}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;

/** @param {ArrayBufferView} view */
const viewToBase64 = (view) => toBase64(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

/** @param {any} value */
const isPlainObject = (value) => Object.getPrototypeOf(value) === Object.prototype;

/**
 * Reports whether JSON holds value as it is.
 * @param {any} value
 * @returns {boolean}
 */
export function isJSON(value, seen = new Set()) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
  if (typeof value !== 'object' || seen.has(value)) return false;
  seen.add(value);
  if (Array.isArray(value)) return Array.from(value).every((item) => isJSON(item, seen));
  return isPlainObject(value) && Object.values(value).every((item) => isJSON(item, seen));
}

/**
 * @param {any} value
 * @param {Map<object, number>} ids of the containers met so far
 * @returns {Promise<unknown>}
 */
export async function encode(value, ids = new Map()) {
  const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
  if (constant) return { v: constant };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return value;
  if (ids.has(value)) return { ref: ids.get(value) };
  if (!(Array.isArray(value) || value instanceof Set || value instanceof Map || isPlainObject(value))) return encodeLeaf(value);

  const id = ids.size + 1;
  ids.set(value, id);
  const items = [];
  if (Array.isArray(value) || value instanceof Set) {
    for (const item of value) items.push(await encode(item, ids));
    return { [value instanceof Set ? 's' : 'a']: items, id };
  }
  for (const [key, item] of value instanceof Map ? value : Object.entries(value)) {
    items.push({ k: await encode(key, ids), v: await encode(item, ids) });
  }
  return { [value instanceof Map ? 'm' : 'o']: items, id };
}

/** @param {any} value an object that holds no other values */
async function encodeLeaf(value) {
  const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (kind) return { ta: { b: viewToBase64(value), k: kind } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (value instanceof Date) return { d: value.toJSON() ?? 'invalid' };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? '' } };
  if (value instanceof DataView) return { v: 'undefined', dataView: viewToBase64(value) };
  if (value instanceof Blob) return { v: 'undefined', blob: await encodeBlob(value) };
  if (value.constructor.name === 'CryptoKey') return { v: 'undefined', cryptoKey: await encodeKey(value) }; // no global on plain http
  throw new Unsavable(`a ${value.constructor.name}`);
}

/** @param {Blob} blob */
async function encodeBlob(blob) {
  if (blob.size > MAX_BLOB_BYTES) throw new Unsavable(`a file of over ${MAX_BLOB_BYTES >> 20} MiB`);
  const file = blob instanceof File ? { name: blob.name, lastModified: blob.lastModified } : {};
  return { ...file, type: blob.type, base64: toBase64(new Uint8Array(await blob.arrayBuffer())) };
}

/** @param {CryptoKey} key */
async function encodeKey(key) {
  if (!key.extractable) throw new Unsavable('a non-extractable key');
  const { name, hash, namedCurve } = /** @type {RsaHashedKeyAlgorithm & EcKeyAlgorithm} */ (key.algorithm);
  return { jwk: await crypto.subtle.exportKey('jwk', key), algorithm: { name, hash, namedCurve }, usages: key.usages };
}

/**
 * Playwright also writes a container as [tag, ...items], numbered in the order of reading.
 * @param {any[]} list
 * @param {number} id
 */
function spelledOut([tag, ...items], id) {
  if (tag === 'a' || tag === 's') return { [tag]: items, id };
  return { [tag]: Array.from({ length: items.length / 2 }, (_, i) => ({ k: items[2 * i], v: items[2 * i + 1] })), id };
}

/**
 * @param {any} encoded
 * @param {Map<number, unknown>} containers by id
 * @returns {Promise<any>}
 */
export async function decode(encoded, containers = new Map()) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if ('ref' in encoded) return containers.get(encoded.ref);
  const { a, s, m, o, id } = Array.isArray(encoded) ? spelledOut(encoded, containers.size + 1) : encoded;
  /** @type {any} */
  const container = (a && []) ?? (s && new Set()) ?? (m && new Map()) ?? (o && Object.create(null));
  if (!container) return decodeLeaf(encoded);

  containers.set(id, container);
  for (const item of a ?? []) container.push(await decode(item, containers));
  for (const item of s ?? []) container.add(await decode(item, containers));
  for (const { k, v } of m ?? []) container.set(await decode(k, containers), await decode(v, containers));
  for (const { k, v } of o ?? []) container[k] = await decode(v, containers);
  return container;
}

/** @param {any} encoded */
function decodeLeaf(encoded) {
  const { ta, ab, r, e, blob, cryptoKey } = encoded;
  if (ta) return new TYPED_ARRAYS[ta.k](fromBase64(ta.b));
  if (ab) return fromBase64(ab.b);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
  if (blob && 'name' in blob) return new File([fromBase64(blob.base64)], blob.name, blob);
  if (blob) return new Blob([fromBase64(blob.base64)], blob);
  if (cryptoKey) return crypto.subtle.importKey('jwk', cryptoKey.jwk, cryptoKey.algorithm, true, cryptoKey.usages);
  if ('dataView' in encoded) return new DataView(fromBase64(encoded.dataView));
  if ('d' in encoded) return new Date(encoded.d);
  if ('bi' in encoded) return BigInt(encoded.bi);
  if (Object.hasOwn(CONSTANTS, encoded.v)) return CONSTANTS[encoded.v];
  throw new TypeError('a value is in an unknown encoding');
}
