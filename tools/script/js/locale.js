// The built-in methods that take a locale. The interpreter's own ignore it, so the browser answers them.
import { misuse } from './failure.js';
import { callNow } from './host.js';

/** @param {Function} type @param {string} method @param {Function} value */
function replaceMethod(type, method, value) {
  Object.defineProperty(type.prototype, method, { value });
}

/** @param {Function} type @param {string} method @param {unknown} subject @param {unknown[]} args */
function askBrowser(type, method, subject, args) {
  const primitive = type.prototype.valueOf.call(subject);
  const text = Object.is(primitive, -0) ? '-0' : String(primitive);
  const { value, thrown } = callNow('script.localize', { type: type.name, method, subject: text, args: JSON.stringify(args) });
  if (thrown) throw misuse(`${method}: ${thrown}`, "Pass a locale such as 'en-GB', and the options that a browser takes.");
  return value;
}

export function useBrowserLocales() {
  /** @type {[Function, string][]} */
  const formats = [
    [Date, 'toLocaleString'], [Date, 'toLocaleDateString'], [Date, 'toLocaleTimeString'],
    [Number, 'toLocaleString'], [BigInt, 'toLocaleString'],
  ];
  for (const [type, method] of formats) {
    replaceMethod(type, method, /** @this {unknown} @param {unknown[]} args */ function (...args) {
      return askBrowser(type, method, this, args);
    });
  }

  // Without a locale these follow Unicode's own rules, which the interpreter knows. A sort makes many such calls.
  for (const [method, localeAt] of Object.entries({ localeCompare: 1, toLocaleLowerCase: 0, toLocaleUpperCase: 0 })) {
    const builtIn = Reflect.get(String.prototype, method);
    replaceMethod(String, method, /** @this {unknown} @param {unknown[]} args */ function (...args) {
      const plain = args.slice(localeAt).every((arg) => arg === undefined);
      return plain ? builtIn.apply(this, args) : askBrowser(String, method, String(this), args);
    });
  }

  // The interpreter's own does not hand its arguments on.
  replaceMethod(Array, 'toLocaleString', /** @this {any[]} @param {unknown[]} args */ function (...args) {
    return Array.from(this, (item) => item?.toLocaleString(...args)).join();
  });
}
