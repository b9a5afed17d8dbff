// Reads a file again from an empty document at its address, to learn whether its transfer ended well.
import { base64Of } from '../world/element/base64.js';

/**
 * Mirrors render.confirmation. The cache holds a file that arrived whole, unless
 * it is large or marked no-store, so the server is seldom asked twice.
 * @param {{length: number, maxBytes: number}} options
 */
export async function recheck({ length, maxBytes }) {
  const address = location.origin + location.pathname + location.search;
  const response = await fetch(address, { cache: 'force-cache', redirect: 'manual' }).catch(() => null);
  if (!response || response.status >= 500) return { broken: true };
  if (response.status !== 200 || !response.body) return {}; // a link that works once
  const chunks = [];
  let size = 0;
  try {
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      chunks.push(next.value);
      size += next.value.length;
      if (size > maxBytes) return { tooLarge: true };
    }
  } catch {
    return { broken: true };
  }
  return size === length ? {} : { body: await base64Of(new Blob(chunks)) };
}
