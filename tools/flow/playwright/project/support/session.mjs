// Finds saved sessions at run time. The project itself holds none.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

export const settings = JSON.parse(readFileSync(join(root, 'skiff.json'), 'utf8'));

/** Resolves a path of skiff.json, which starts at the home folder or at this project. */
export function pathOf(path) {
  return path.startsWith('~/') ? join(homedir(), path.slice(2)) : resolve(root, path);
}

function sessionFile(name) {
  if (process.env.STORAGE_STATE) return resolve(process.env.STORAGE_STATE);
  const known = settings.sessions.find((session) => session.name === name);
  if (name && !known) throw new Error(`skiff.json lists no session ${JSON.stringify(name)}.`);
  return known && pathOf(known.file);
}

/** Returns the session's state and the page that proves it, or undefined if there is no session. */
export function loadSession(name) {
  const file = sessionFile(name);
  if (!file) return undefined;
  let saved;
  try {
    const bytes = readFileSync(file);
    const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]] ?? 'utf-8';
    saved = JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    // The parser's own message would quote the file.
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`The session file ${file} cannot be read (${error.code ?? 'it is not JSON'}). Save it with skiff's session_login, or set STORAGE_STATE.`);
  }
  if (!Array.isArray(saved?.cookies) && !Array.isArray(saved?.origins)) throw new Error(`${file} is no storage state: it has neither cookies nor origins.`);
  return {
    state: { cookies: saved.cookies ?? [], origins: saved.origins ?? [] },
    checkUrl: process.env.SESSION_CHECK_URL || saved.login?.checkUrl || settings.sessions.find((session) => session.name === name)?.checkUrl,
  };
}

/** Gives a new tab the sessionStorage that skiff saves beside Playwright's own members. No site is asked for anything. */
export async function restoreSessionStorage(page, state) {
  for (const { origin, sessionStorage: items } of state?.origins ?? []) {
    if (!items?.length) continue;
    await page.route(`${origin}/`, (route) => route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }), { times: 1 });
    await page.goto(`${origin}/`);
    await page.evaluate((saved) => saved.forEach(({ name, value }) => globalThis.sessionStorage.setItem(name, value)), items);
    await page.goto('about:blank');
  }
}
