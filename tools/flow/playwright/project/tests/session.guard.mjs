// Runs before the flows, so that an expired session is one clear failure and not many odd ones.
import { test } from '@playwright/test';
import { loadSession, restoreSessionStorage, settings } from '../support/session.mjs';

const SIGN_IN = /^\s*(sign|log)[ -]?(in|on)\s*$/i;
const SIGN_OUT = /(sign|log)[ -]?(out|off)/i;
const SIGN_IN_PATH = /\/(sign|log)[-_]?(in|on)\b/i;

/** Returns the evidence that the visitor is not signed in, if there is any. */
async function signedOut(page, status) {
  const shows = async (locator) => (await locator.filter({ visible: true }).count()) > 0;
  const control = (name) => page.getByRole('link', { name }).or(page.getByRole('button', { name }));
  if (status === 401 || status === 403) return `answers ${status}`;
  if (await shows(control(SIGN_OUT))) return '';
  if (SIGN_IN_PATH.test(new URL(page.url()).pathname)) return 'leads to a sign-in page';
  if (await shows(page.locator('input[type=password]'))) return 'asks for a password';
  return (await shows(control(SIGN_IN))) ? 'offers to sign in' : '';
}

function unproven(why) {
  test.info().annotations.push({ type: 'unproven', description: why });
  console.warn(`Whether the session still works is not known: ${why}`);
}

const names = settings.sessions.map((session) => session.name);
if (!names.length && process.env.STORAGE_STATE) names.push('STORAGE_STATE');

for (const name of names) {
  test(`session ${name} is fresh`, async ({ browser }) => {
    const { state, checkUrl } = loadSession(name);
    const expired = (evidence) => new Error(`The session ${name} has expired: ${evidence}. Renew it with skiff's session_login, or set STORAGE_STATE to a fresh file.`);
    const lapsed = (cookie) => cookie.expires > 0 && cookie.expires * 1000 < Date.now();
    if (!state.origins.length && state.cookies.every(lapsed)) throw expired('it has no cookie that is still in date');
    if (!checkUrl) return unproven('it names no page to check. Set SESSION_CHECK_URL.');

    const context = await browser.newContext({ storageState: state });
    try {
      const page = await context.newPage();
      await restoreSessionStorage(page, state);
      const status = (await page.goto(checkUrl))?.status() ?? 0;
      // An application may ask its server first, and only then send the visitor away. One that never rests is judged as it is.
      await page.waitForLoadState('networkidle', { timeout: 5000 }).catch(() => {});
      const evidence = await signedOut(page, status);
      if (evidence) throw expired(`${checkUrl} ${evidence}`);
      if (status >= 400) unproven(`${checkUrl} answers ${status}.`);
    } finally {
      await context.close();
    }
  });
}
