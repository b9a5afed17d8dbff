// Makes a class part of the API: its calls are recorded as steps, their errors
// get the script's line, and a member that it lacks names the nearest one.
import { Failure, noteOrigin } from './failure.js';
import { host } from './host.js';
import { insteadOf } from './instead.js';
import { checkOptions } from './options.js';

/** What the language itself asks of any object. */
const PROBED = new Set(['then', 'toJSON']);

/** @type {Set<{where: string, label: string}>} The steps that have begun and not ended. */
export const underWay = new Set();

/**
 * @template T
 * @param {string} where
 * @param {string} label
 * @param {Promise<T>} work
 */
export async function track(where, label, work) {
  const step = { where, label };
  underWay.add(step);
  try {
    const result = await work;
    host.step(`${where}: ${label}`);
    return result;
  } catch (error) {
    noteOrigin(error, where);
    throw error;
  } finally {
    underWay.delete(step);
  }
}

/**
 * @param {Function} type
 * @param {string} noun what messages call an instance
 * @param {(self: any, method: string, args: unknown[]) => string} describe a call. What is typed stays out.
 */
export function publish(type, noun, describe = (_, method) => `${noun}.${method}()`) {
  // A base class serves several nouns, so its members are copied down.
  const base = Object.getPrototypeOf(type.prototype);
  const inherited = base !== Object.prototype && Object.getOwnPropertyDescriptors(base);
  const all = { ...inherited, ...Object.getOwnPropertyDescriptors(type.prototype) };
  Object.defineProperties(type.prototype, all);
  const members = Object.keys(all).filter((name) => name !== 'constructor' && !name.startsWith('to'));
  for (const name of members) {
    const method = all[name].value;
    if (!method) continue;
    type.prototype[name] = function (/** @type {unknown[]} */ ...args) {
      const where = host.caller();
      const refusal = where && checkOptions(noun, name, args);
      const result = refusal ? Promise.reject(refusal) : method.apply(this, args);
      return where && result instanceof Promise ? track(where, describe(this, name, args), result) : result;
    };
  }
  Object.setPrototypeOf(type.prototype, new Proxy({}, {
    get(plain, name, receiver) {
      if (typeof name === 'symbol' || name in plain || PROBED.has(name)) return Reflect.get(plain, name, receiver);
      const instead = insteadOf(noun, name);
      if (instead) throw new Failure('UNSUPPORTED', `${noun}.${name} does not exist here`, instead);
      throw new Failure('UNSUPPORTED', `${noun}.${name} does not exist here; the nearest is ${noun}.${host.nearest(name, members)}`,
        'Use that, or tools.NAME(args) for any tool.');
    },
  }));
}
