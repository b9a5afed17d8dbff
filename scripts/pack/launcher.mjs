#!/usr/bin/env node
// Starts the binary from this machine's package. It is handed the launcher's own stdin,
// stdout and stderr, so no message passes through Node.js.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const { name, version, skiffPlatforms } = require('./package.json');
const parent = process.ppid; // read first, as the parent may go at any time
const windows = process.platform === 'win32';
const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * @param {string} problem
 * @param {string} next
 * @returns {never}
 */
function fail(problem, next) {
  console.error(`skiff: ${problem}\n${next}`);
  process.exit(1);
}

/** @returns {string} the path of the binary */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  if (!skiffPlatforms.includes(platform)) {
    fail(`${name} has no binary for ${platform}, only for ${skiffPlatforms.join(', ')}`, 'Build skiff from its source, with Go.');
  }
  const wanted = `${name}-${platform}`;
  const reinstall =
    `Install ${name} again on this machine with --include=optional or, from tarballs, together with that package's. ` +
    'For npx, first delete the _npx folder in the one that `npm config get cache` prints.';
  let manifest;
  try {
    manifest = require.resolve(`${wanted}/package.json`);
  } catch {
    fail(`the optional package ${wanted}, which holds the binary, is not installed`, reinstall);
  }
  const found = require(manifest).version;
  if (found !== version) fail(`${wanted} is version ${found}, but ${name} is ${version}`, reinstall);
  return join(dirname(manifest), windows ? 'skiff.exe' : 'skiff');
}

/**
 * npx signals only the shell that it starts, and some shells die without passing that on.
 * @param {import('node:child_process').ChildProcess} child
 */
function endWithParent(child) {
  setInterval(() => {
    if (process.ppid !== parent && !child.killed) child.kill('SIGTERM');
  }, 500).unref();
}

/**
 * @param {number | null} status
 * @param {NodeJS.Signals | null} signal
 */
function endLikewise(status, signal) {
  process.exitCode = status ?? 128 + constants.signals[signal]; // for a signal that Node.js outlives
  if (!signal) return;
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

const binary = findBinary();
for (const signal of endingSignals) {
  // On Windows the console tells skiff itself, and kill would end it before it has closed its browser.
  process.on(signal, () => windows || skiff.kill(signal));
}
const skiff = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
skiff.on('error', (error) => fail(`cannot start ${binary}: ${error.code}`, `Install ${name} again, in a folder where programs may run.`));
skiff.on('exit', endLikewise);
if (process.env.npm_lifecycle_event === 'npx') endWithParent(skiff);
