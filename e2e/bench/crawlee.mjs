// The Crawlee programs that skiff crawl is measured against. Each follows the links under a
// page's folder, and writes every body as Markdown. They keep nothing on disk but that.
// Usage: node crawlee.mjs cheerio|playwright PEERS BROWSER URL OUT PAGES PATIENCE_MS
import { createWriteStream } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const [kind, peers, executablePath, start, out, pages, patience] = process.argv.slice(2);
const require = createRequire(resolve(peers, 'package.json'));
const { CheerioCrawler, PlaywrightCrawler, Configuration, log } = require(`@crawlee/${kind}`);
const Turndown = require('turndown');

const turndown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced' }).remove(['script', 'style']);
const output = createWriteStream(out);
const links = { globs: [`${new URL('.', start)}**/*.html`] };
// Left alone, Crawlee starts with one request and takes many seconds to widen.
const options = { maxRequestsPerCrawl: Number(pages) || undefined, maxRequestRetries: 0, minConcurrency: 4 };
const configuration = new Configuration({ persistStorage: false });
log.setLevel(log.LEVELS.OFF);

function save(url, status, html) {
  output.write(JSON.stringify({ url, ok: status < 400, text: turndown.turndown(html) }) + '\n');
}

const crawler = kind === 'cheerio'
  ? new CheerioCrawler({
    ...options,
    async requestHandler({ request, response, $, enqueueLinks }) {
      save(request.url, response.statusCode, $('body').html() ?? '');
      await enqueueLinks(links);
    },
  }, configuration)
  : new PlaywrightCrawler({
    ...options,
    launchContext: { launchOptions: { executablePath, args: ['--blink-settings=imagesEnabled=false'] } },
    async requestHandler({ request, response, page, enqueueLinks }) {
      save(request.url, response.status(), await page.innerHTML('body'));
      await enqueueLinks(links);
    },
  }, configuration);

if (kind === 'playwright') setTimeout(() => crawler.stop(), Number(patience)).unref();
await crawler.run([start]);
output.end();
