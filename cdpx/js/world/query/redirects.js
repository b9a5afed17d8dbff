// Asks the page's own site where its links lead.

/**
 * Requests each address, and follows no redirect. A script cannot read where one points, but CDP can.
 * @param {string[]} addresses
 * @param {number} limitMs
 */
export async function requestUnfollowed(addresses, limitMs) {
  const signal = AbortSignal.timeout(limitMs);
  await Promise.allSettled(addresses.map((url) => fetch(url, { mode: 'same-origin', redirect: 'manual', cache: 'no-store', signal })));
}
