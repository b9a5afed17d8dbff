/**
 * Runs in the page's own world, on what a caller's script came to: calls it if
 * it is a function, awaits it, and writes it as JSON. Mirrors eval.scriptResult.
 * @param {unknown} outcome
 * @param {number} maxBytes
 * @param {unknown} [argument]
 * @param {Element[]} elements
 */
export async function resultOf(outcome, maxBytes, argument, ...elements) {
  const result = await (typeof outcome === 'function' ? outcome(argument, ...elements) : outcome);
  /** @type {(key: string, value: unknown) => unknown} JSON alone would turn each of these into {} or null. */
  const spellOut = (_, value) => {
    const iterable = [Map, Set, NodeList, HTMLCollection].some((type) => value instanceof type);
    if (iterable) return Array.from(/** @type {Iterable<unknown>} */ (value));
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value instanceof Promise) return '<promise>';
    const unwritable = typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
    return unwritable || value instanceof Error || value instanceof RegExp ? String(value) : value;
  };
  try {
    const json = JSON.stringify(result, spellOut) ?? '';
    return json.length > maxBytes ? { oversize: json.length } : { json };
  } catch (error) {
    return { unwritable: String(error) };
  }
}
