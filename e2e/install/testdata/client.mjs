// client.mjs URL COMMAND [ARG...] starts a server with the official MCP client, and presses the page's button.
import assert from 'node:assert';
import { load } from './pinned.mjs';

const { Client } = await load('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = await load('@modelcontextprotocol/sdk/client/stdio.js');

const [url, command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'test', version: '1' });
client.onerror = (error) => assert.fail(error); // as when something other than a message is on stdout
await client.connect(new StdioClientTransport({ command, args, env: process.env }), { timeout: 300_000 });

async function call(name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = content.map((block) => block.text).join('\n');
  assert(!isError, text);
  return text;
}

const { tools } = await client.listTools();
assert(tools.some((tool) => tool.name === 'browser_click'));
const [, uid] = (await call('browser_goto', { url })).match(/(ax-\d+) button "Press"/);
await call('browser_click', { uid });
const { name, version } = client.getServerVersion();
console.log('served by', name, version);
await client.close();
