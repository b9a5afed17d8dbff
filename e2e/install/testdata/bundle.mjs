// bundle.mjs BUNDLE FOLDER [BUNDLE FOLDER...] unpacks and validates each bundle with the official
// library, and prints the command line that a host would run, as a line of JSON.
import assert from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from './pinned.mjs';

const { getMcpConfigForManifest, unpackExtension, validateManifest } = await load('@anthropic-ai/mcpb');

const said = [];
console.log = (...words) => said.push(words.join(' '));

const operands = process.argv.slice(2);
while (operands.length > 0) {
  const [mcpbPath, folder] = operands.splice(0, 2);
  const manifestPath = join(folder, 'manifest.json');
  assert(await unpackExtension({ mcpbPath, outputDir: folder, silent: true }));
  assert(validateManifest(manifestPath), said.join('\n'));
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8'));
  assert(existsSync(join(folder, manifest.server.entry_point)));
  const { command, args } = await getMcpConfigForManifest({ manifest, extensionPath: folder, systemDirs: {}, userConfig: {}, pathSeparator: '/' });
  process.stdout.write(`${JSON.stringify([command, ...args])}\n`);
}
