// Runs in the page's own world before its scripts, and notes what they look for and what they read.
// A script that does nothing to this page may change another, which differs in one of those.
// It needs the debugger, and the console's functions.

const MOST_QUERIES = 2000;
const MOST_READS = 50_000;
/** Mirror source.Read. Any other thing that is read is an attribute. */
const [PAGE, PARAMETERS, COOKIES, TEXT, ATTRIBUTES] = ['#page', '#parameters', '#cookies', '#text', '#attributes'];

const { apply } = Reflect;
const { matches, getAttribute } = Element.prototype;
const { origin: ownOrigin, pathname: ownPath } = location;
/** Each is a selector, after one for the element that it was asked of. @type {Set<string>} */
const queries = new Set();
/** Each is a source.Read in JSON, with a query for its selector. @type {Set<string>} */
const reads = new Set();
let readsLeft = MOST_READS;
/** Set while this script is the one that reads. */
let noting = false;
/** The elements of the source, where that is known. Others hold only what scripts have read before. @type {WeakSet<Element> | null} */
let parsed = null;
const allElements = document.getElementsByTagName('*');
document.addEventListener('readystatechange', () => { parsed = new WeakSet(allElements); }, { once: true });

/**
 * Has note called after each use of those methods and getters.
 * @param {any} owner
 * @param {string[]} names
 * @param {(self: any, use: {name: string, args: any[], result: unknown}) => void} note
 */
function watch(owner, names, note) {
  for (const name of names) {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    const part = property?.get ? 'get' : 'value';
    if (typeof property?.[part] !== 'function') continue;
    property[part] = new Proxy(property[part], {
      apply(native, self, args) {
        const result = apply(native, self, args);
        if (noting) return result;
        noting = true;
        try {
          note(self, { name, args, result });
        } finally {
          noting = false;
        }
        return result;
      },
    });
    Object.defineProperty(owner, name, property);
  }
}

/** @param {Node} node */
function isOfPage(node) {
  return node === document || (node.isConnected && node.ownerDocument === document);
}

/**
 * Returns a selector for el and its like on other pages. An id counts only if it was sought, as any other may differ on each.
 * @param {Element} el
 */
function likeOf(el) {
  const id = `#${CSS.escape(apply(getAttribute, el, ['id']) ?? '')}`;
  if (queries.has(`\n${id}`)) return id;
  return CSS.escape(el.localName) + (el.classList.length && el !== document.body ? `.${CSS.escape(el.classList[0])}` : '');
}

/**
 * @param {Node} scope
 * @param {string} selector
 */
function noteQuery(scope, selector) {
  if (!isOfPage(scope)) return;
  const isWhole = !(scope instanceof Element) || scope === document.documentElement || (scope === document.body && selector !== '> *');
  if (queries.size < MOST_QUERIES) queries.add(`${isWhole ? '' : likeOf(scope)}\n${selector}`);
  else noteRead(PAGE);
}

/** @type {Record<string, (argument: string) => string>} */
const SELECTORS = {
  querySelector: (selector) => selector,
  querySelectorAll: (selector) => selector,
  getElementsByTagName: (tag) => tag,
  getElementById: (id) => `#${CSS.escape(id)}`,
  getElementsByName: (name) => `[name="${CSS.escape(name)}"]`,
  getElementsByClassName: (names) => names.trim().split(/\s+/).map((name) => `.${CSS.escape(name)}`).join(''),
  links: () => 'a[href]',
  images: () => 'img',
  forms: () => 'form',
};

for (const owner of [Document.prototype, Element.prototype]) {
  watch(owner, Object.keys(SELECTORS), (self, { name, args }) => noteQuery(self, SELECTORS[name](String(args[0]))));
}
watch(Element.prototype, ['matches', 'closest'], (self, { args }) => isOfPage(self) && noteQuery(document, String(args[0])));
for (const owner of [Node.prototype, Element.prototype]) {
  watch(owner, ['childNodes', 'children', 'nextSibling', 'nextElementSibling'], (self, { name }) => {
    const parent = name.startsWith('next') ? self.parentElement : self;
    if (parent instanceof Element && parent !== document.documentElement) noteQuery(parent, '> *');
  });
}
// A script may use an element's id as a global, and so fail on the pages that lack it.
addEventListener('error', ({ message }) => {
  const [, name] = /(\w+) is not defined/.exec(message) ?? [];
  if (name) queries.add(`\n#${name}`);
});

/** Returns the script that has made the present call, and the place in it. */
function caller() {
  const engine = /** @type {any} */ (Error);
  const { prepareStackTrace, stackTraceLimit } = engine;
  Object.assign(engine, { prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ sites) => sites, stackTraceLimit: 12 });
  const sites = /** @type {any} */ (new Error().stack);
  Object.assign(engine, { prepareStackTrace, stackTraceLimit });
  const site = sites.find?.((/** @type {any} */ each) => each.getFileName()); // skiff's own have no name
  return { script: site?.getFileName() ?? '', position: site?.getPosition() ?? 0 };
}

/**
 * Returns the queries that may have led a script to el, or else its tag.
 * @param {Element} el
 */
function waysTo(el) {
  const found = [...queries].filter((query) => {
    try {
      return apply(matches, el, [query.replace(/\n(:scope)?/, ' ')]);
    } catch {
      return false; // only its library can read it
    }
  });
  return found.length ? found : [`\n${CSS.escape(el.localName)}`];
}

/**
 * Scripts and styles do not count, being the same on all pages of a kind.
 * @param {Element} el
 */
function isOfSource(el) {
  return (parsed?.has(el) ?? isOfPage(el)) && !apply(matches, el, ['script:not([type*="ld+json" i]), style, link[rel~=stylesheet i]']);
}

/**
 * @param {string} what
 * @param {Node} [node] of which it was read, unless it is the whole page's
 */
function noteRead(what, node) {
  const el = node instanceof Element ? node : node?.parentElement;
  if (node && !(el && isOfSource(el)) || readsLeft-- < 0) return;
  const place = caller();
  for (const selector of el ? waysTo(el) : ['']) reads.add(JSON.stringify({ what, selector, ...place }));
}

watch(Node.prototype, ['textContent', 'nodeValue', 'cloneNode'], (self) => noteRead(TEXT, self));
watch(CharacterData.prototype, ['data', 'length', 'substringData'], (self) => noteRead(TEXT, self));
watch(Text.prototype, ['wholeText'], (self) => noteRead(TEXT, self));
for (const owner of [Element.prototype, HTMLElement.prototype]) {
  watch(owner, ['innerHTML', 'outerHTML', 'getHTML', 'innerText', 'outerText'], (self) => noteRead(TEXT, self));
  watch(owner, ['getAttribute', 'hasAttribute', 'getAttributeNode'], (self, { args }) => noteRead(String(args[0]).toLowerCase(), self));
  watch(owner, ['className', 'classList'], (self) => noteRead('class', self));
  watch(owner, ['id', 'title', 'lang', 'role'], (self, { name }) => noteRead(name, self));
  watch(owner, ['attributes', 'getAttributeNames', 'dataset'], (self) => noteRead(ATTRIBUTES, self));
}
// To wrap an element by its markup is taken for harmless, but that replaces the source's elements with copies.
watch(Element.prototype, ['outerHTML'], () => { parsed = null; });
// The properties of each sort of element give its attributes, in one form or another.
for (const sort of Object.getOwnPropertyNames(window).filter((name) => /^HTML\w+Element$/.test(name))) {
  const { prototype } = /** @type {any} */ (window)[sort];
  const names = Object.keys(prototype).filter((name) => !name.startsWith('on'));
  watch(prototype, names, (self, { name }) => noteRead(name === 'text' ? TEXT : ATTRIBUTES, self));
}
watch(Document.prototype, ['cookie'], (self) => self === document && noteRead(COOKIES));

const OF_THE_PAGE = ['title', 'URL', 'documentURI', 'baseURI', 'lastModified', 'evaluate', 'createTreeWalker', 'createNodeIterator'];
for (const owner of [Document.prototype, Node.prototype]) watch(owner, OF_THE_PAGE, (self) => isOfPage(self) && noteRead(PAGE));
watch(XMLSerializer.prototype, ['serializeToString'], (_, { args }) => noteRead(TEXT, args[0].documentElement ?? args[0]));
watch(Range.prototype, ['toString', 'cloneContents'], (self) => noteRead(TEXT, self.commonAncestorContainer));

/**
 * Reports whether a value is the page's address, or that of a folder on the way to it.
 * @param {unknown} value
 */
function tellsAddress(value) {
  const path = typeof value === 'string' ? value.replace(ownOrigin, '').split(/[?#]/)[0] : '';
  return path === ownPath || (path.length > 1 && ownPath.startsWith(path));
}

for (const holder of [URL, HTMLAnchorElement, Request, PerformanceEntry, /** @type {any} */ (window).NavigationHistoryEntry]) {
  const prototype = holder?.prototype ?? {};
  watch(prototype, ['href', 'pathname', 'toString', 'toJSON', 'url', 'name'], (_, { result }) => tellsAddress(result) && noteRead(PAGE));
  watch(prototype, ['search', 'searchParams'], (self) => tellsAddress(self.pathname) && noteRead(PARAMETERS));
}

// Nothing in location can be replaced, so its reads are seen by breakpoints, whose condition never holds.
for (const [name, what] of Object.entries({ href: PAGE, pathname: PAGE, toString: PAGE, search: PARAMETERS })) {
  const { get, value } = Object.getOwnPropertyDescriptor(location, name) ?? {};
  performance.addEventListener(CHANNEL + name, () => noteRead(what));
  debug(get ?? value, `void performance.dispatchEvent(new Event('${CHANNEL}${name}'))`);
}
const seesAddress = location.href !== '' && reads.size > 0;
reads.clear();

performance.addEventListener(`${CHANNEL}showQueries`, () => {
  const isWhole = seesAddress && readsLeft >= 0;
  if (isWhole) performance.dispatchEvent(new CustomEvent(`${CHANNEL}queries`, { detail: JSON.stringify([[...queries], [...reads]]) }));
});
