// The browser's locale data, for a caller's script, whose interpreter has none.

/** @type {Record<string, (text: string) => any>} */
const LOCALIZED_TYPES = { Date: (text) => new Date(Number(text)), Number, BigInt, String };

/**
 * Calls one of the methods that take a locale.
 * @param {string} typeName
 * @param {string} method
 * @param {string} subject the value to call it on, as text
 * @param {string} args a JSON array
 */
export function localize(typeName, method, subject, args) {
  try {
    if (!/^(toLocale\w+|localeCompare)$/.test(method)) throw new TypeError(`${method} takes no locale`);
    const given = JSON.parse(args).map((/** @type {unknown} */ arg) => arg ?? undefined);
    return { value: LOCALIZED_TYPES[typeName](subject)[method](...given) };
  } catch (error) {
    return { thrown: String(error) };
  }
}
