// Reads and writes whole IndexedDB databases.
import { decode, encode, isJSON, Unsavable } from './clone.js';

/** @import { Database, Keyed, Store, StoredRecord } from './types' */

/** A database stays shut while a tab holds up a change of its version. */
const OPEN_LIMIT_MS = 5000;
/** How many records are read at once. */
const BATCH = 200;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {string} name
 * @returns {Promise<IDBDatabase>}
 */
function openExisting(name) {
  const request = indexedDB.open(name);
  request.onupgradeneeded = () => request.transaction?.abort(); // it has just been deleted
  return new Promise((resolve, reject) => {
    resultOf(request).then(resolve, reject);
    setTimeout(() => reject(new Unsavable('a tab keeps it locked')), OPEN_LIMIT_MS);
  });
}

/** @param {IDBObjectStore | IDBIndex} source @returns {Keyed} */
function savedKeyPath({ keyPath }) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/**
 * Yields a store's keys and values. Each batch has its own transaction, since one ends at the first wait for anything else.
 * @param {IDBDatabase} db
 * @param {string} name
 */
async function* entriesOf(db, name) {
  for (let range = null; ;) {
    const store = db.transaction(name).objectStore(name);
    /** @type {[IDBValidKey[], unknown[]]} */
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys(range, BATCH)), resultOf(store.getAll(range, BATCH))]);
    yield* keys.map((key, i) => ({ key, value: values[i] }));
    if (keys.length < BATCH) return;
    range = IDBKeyRange.lowerBound(keys.at(-1), true);
  }
}

/** @param {string} name @param {unknown} value */
async function savedMember(name, value) {
  // Some versions of Playwright take a null member for an absent one.
  return value !== null && isJSON(value) ? { [name]: value } : { [`${name}Encoded`]: await encode(value) };
}

/** @param {StoredRecord} record @param {string} name */
function restoredMember(record, name) {
  return name in record ? record[name] : decode(record[`${name}Encoded`]);
}

/** Reads one database, within a number of characters. */
export class DatabaseReader {
  /** @type {Set<string>} What the records that were left out hold. */
  unsavable = new Set();
  size = 0;

  /** @param {number} room */
  constructor(room) { this.room = room; }

  /** @param {string} name @returns {Promise<Database>} */
  async read(name) {
    const db = await openExisting(name);
    try {
      const stores = [];
      for (const store of db.objectStoreNames) stores.push(await this.#readStore(db, store));
      return { name, version: db.version, stores };
    } finally {
      db.close();
    }
  }

  /** @param {IDBDatabase} db @param {string} name @returns {Promise<Store>} */
  async #readStore(db, name) {
    const store = db.transaction(name).objectStore(name);
    const indexes = Array.from(store.indexNames, (index) => store.index(index))
      .map((index) => ({ name: index.name, ...savedKeyPath(index), multiEntry: index.multiEntry, unique: index.unique }));
    const records = [];
    for await (const { key, value } of entriesOf(db, name)) {
      try {
        const record = { ...(store.keyPath === null && await savedMember('key', key)), ...await savedMember('value', value) };
        this.size += JSON.stringify(record).length;
        records.push(record);
      } catch (error) {
        if (!(error instanceof Unsavable)) throw error;
        this.unsavable.add(error.message);
      }
      if (this.size > this.room) throw new Unsavable('it is too large');
    }
    return { name, records, indexes, autoIncrement: store.autoIncrement, ...savedKeyPath(store) };
  }
}

/**
 * Creates a database. All of it goes into the one transaction that does so, and a failure leaves none.
 * @param {Database} saved
 */
export async function writeDatabase({ name, version, stores }) {
  const decoded = async (/** @type {StoredRecord} */ record) =>
    [await restoredMember(record, 'value'), await restoredMember(record, 'key')];
  const entries = await Promise.all(stores.map((store) => Promise.all(store.records.map(decoded))));
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => stores.forEach((saved, i) => {
    const keyPath = saved.keyPathArray ?? saved.keyPath;
    const store = request.result.createObjectStore(saved.name, { autoIncrement: saved.autoIncrement, keyPath });
    for (const index of saved.indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    for (const [value, key] of entries[i]) store.add(value, key);
  });
  (await resultOf(request)).close();
}
