// One origin's localStorage and IndexedDB. Both travel as JSON text, in which a lone surrogate survives.
import { Unsavable } from './clone.js';
import { DatabaseReader, writeDatabase } from './indexeddb.js';

/** @import { Origin } from './types' */

/** What one origin's databases may take of a file. */
const MAX_DATABASE_CHARS = 16 << 20;

/** @param {Storage} area */
function itemsOf(area) {
  const names = Array.from({ length: area.length }, (_, i) => area.key(i) ?? '').sort();
  return names.map((name) => ({ name, value: area.getItem(name) }));
}

/** @param {string} name */
const describe = (name) => `the IndexedDB database ${JSON.stringify(name.slice(0, 80))} of ${origin}`;

/** An error's own message may quote a value. @param {any} error */
const causeOf = (error) => (error instanceof Unsavable ? error.message : `the browser gave ${error?.name}`);

/** Returns all that the origin holds, and under lost what it could not read. */
export async function readStorage() {
  const databases = [];
  const lost = [];
  let room = MAX_DATABASE_CHARS;
  for (const { name = '' } of await indexedDB.databases()) {
    const reader = new DatabaseReader(room);
    try {
      databases.push(await reader.read(name));
      room -= reader.size;
      for (const what of reader.unsavable) lost.push(`each record with ${what} in ${describe(name)}`);
    } catch (error) {
      lost.push(`${describe(name)}: ${causeOf(error)}`);
    }
  }
  return JSON.stringify({ localStorage: itemsOf(localStorage), indexedDB: databases, lost });
}

/**
 * Fills the origin's storage, and returns under lost what it could not write.
 * @param {string} json
 */
export async function writeStorage(json) {
  /** @type {Origin} */
  const saved = JSON.parse(json);
  for (const { name, value } of saved.localStorage ?? []) localStorage.setItem(name, value);
  /** @type {string[]} */
  const lost = [];
  for (const database of saved.indexedDB ?? []) {
    await writeDatabase(database).catch((error) => lost.push(`${describe(database.name)}: ${causeOf(error)}`));
  }
  return JSON.stringify({ lost });
}

/** Returns what this frame holds for its tab. */
export function readSessionStorage() {
  return JSON.stringify({ origin, sessionStorage: itemsOf(sessionStorage) });
}
