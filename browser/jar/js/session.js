// Runs in each new document of a tab, before the page's own scripts.

/**
 * @param {string} savedOrigin
 * @param {import('./types').Item[]} items
 */
export function seedSessionStorage(savedOrigin, items) {
  if (origin !== savedOrigin || sessionStorage.length > 0) return;
  for (const { name, value } of items) sessionStorage.setItem(name, value);
}
