// Counts elements wherever skiff would see them. A count that missed a frame or a shadow root would let a check for none hold.
import { expect } from '@playwright/test';
import { iframe } from './locators.mjs';

/** Runs in each page. Playwright looks only into open shadow roots. */
export function openShadowRoots() {
  const { prototype } = globalThis.Element;
  const { attachShadow } = prototype;
  prototype.attachShadow = function (init) {
    return attachShadow.call(this, { ...init, mode: 'open' });
  };
}

async function countWithin(scope, find) {
  let count = await find(scope).count();
  for (const frame of await iframe(scope).all()) count += await countWithin(frame.contentFrame(), find);
  return count;
}

/** A root that the HTML itself declares as closed stays so, and only the protocol shows it. */
async function hasClosedRoot(page) {
  const closed = (node) => node.shadowRootType === 'closed'
    || [node.children, node.shadowRoots, node.contentDocument].flat().some((child) => child && closed(child));
  for (const frame of page.frames()) {
    const session = await page.context().newCDPSession(frame).catch(() => null); // one in its parent's process has none
    const document = await session?.send('DOM.getDocument', { depth: -1, pierce: true });
    await session?.detach();
    if (document && closed(document.root)) return true;
  }
  return false;
}

/** Waits until find gives that many elements, in the page and its frames together. */
export async function expectCount(page, find, count, { timeout = 15_000 } = {}) {
  await expect(async () => expect(await countWithin(page, find), `the count of ${find(page)}`).toBe(count)).toPass({ timeout });
  if (await hasClosedRoot(page)) {
    throw new Error(`The count of ${find(page)} is not known: Playwright cannot see into a closed shadow root of this page. Use skiff test.`);
  }
}
