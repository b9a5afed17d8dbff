/**
 * Returns the functions that React keeps for an element, which it hides from the browser behind one listener
 * at its root: the handlers among its props, and as `component` the one that rendered it.
 * @this {any}
 */
export function reactFunctions() {
  /** @param {string} prefix */
  const kept = (prefix) => this[Object.keys(this).find((key) => key.startsWith(prefix)) ?? ''];
  const found = Object.create(null);
  for (const [name, value] of Object.entries(kept('__reactProps$') ?? {})) {
    if (typeof value === 'function' && /^on[A-Z]/.test(name)) found[name] = value;
  }
  const DEEPEST = 1000;
  for (let fiber = kept('__reactFiber$'), depth = 0; fiber && !found.component && depth < DEEPEST; fiber = fiber.return, depth++) {
    const type = fiber.type?.render ?? fiber.type;
    if (typeof type === 'function') found.component = type;
  }
  return found;
}
