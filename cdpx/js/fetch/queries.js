// Runs in the page's own world before its scripts, and notes the elements that they look for.
// A script that finds nothing on this page may change another, which has such an element.

const MOST_QUERIES = 2000;
/** Mirrors source.shortScript. */
const SHORT_SCRIPT = 8192;
/** Each is a selector, after one for the element that it was asked of. @type {Set<string>} */
const queries = new Set();

/**
 * Any other id may be a different one on each page.
 * @param {Element} el
 */
function isSoughtByID(el) {
  return queries.has(`\n#${CSS.escape(el.id)}`);
}

/** @param {unknown} scope */
function scopeOf(scope) {
  if (!(scope instanceof Element) || scope === document.body || scope === document.documentElement) return '';
  if (isSoughtByID(scope)) return `#${CSS.escape(scope.id)}`;
  return CSS.escape(scope.localName) + (scope.classList.length ? `.${CSS.escape(scope.classList[0])}` : '');
}

/**
 * @param {string} name
 * @param {(argument: string) => string} asSelector
 */
function watchQuery(name, asSelector) {
  for (const owner of /** @type {any[]} */ ([Document.prototype, Element.prototype])) {
    if (!owner[name]) continue;
    owner[name] = new Proxy(owner[name], {
      apply(native, self, args) {
        const found = Reflect.apply(native, self, args); // it throws for what is no selector
        const isOfPage = self === document || (self?.isConnected && self.ownerDocument === document);
        if (isOfPage && typeof args[0] === 'string' && queries.size < MOST_QUERIES) queries.add(`${scopeOf(self)}\n${asSelector(args[0])}`);
        return found;
      },
    });
  }
}

watchQuery('querySelector', (selector) => selector);
watchQuery('querySelectorAll', (selector) => selector);
watchQuery('getElementsByTagName', (tag) => tag);
watchQuery('getElementById', (id) => `#${CSS.escape(id)}`);
watchQuery('getElementsByName', (name) => `[name="${CSS.escape(name)}"]`);
watchQuery('getElementsByClassName', (names) => names.trim().split(/\s+/).map((name) => `.${CSS.escape(name)}`).join(''));

/** Whose text a short script has read: a tag, or an id after its sign. @type {Set<string>} */
const read = new Set();
let readsLeft = MOST_QUERIES;

/** @param {string} address of a script, or of the page for an inline one */
function isShort(address) {
  const [timing] = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByName(address));
  return timing?.entryType === 'navigation' || (timing?.decodedBodySize > 0 && timing.decodedBodySize <= SHORT_SCRIPT);
}

/** @param {Node} node */
function noteRead(node) {
  const el = node instanceof Element ? node : node.parentElement ?? document.documentElement;
  const name = isSoughtByID(el) ? `#${el.id}` : el.localName;
  if (!node.isConnected || el.matches('script,style') || read.has(name) || readsLeft-- <= 0) return;
  const callers = String(new Error().stack).match(/https?:\S+?(?=:\d+:\d+\)?$)/gm) ?? [];
  if (callers.some(isShort)) read.add(name.toWellFormed());
}

/**
 * @param {object} owner
 * @param {string} name
 */
function watchText(owner, name) {
  const property = /** @type {{get: () => string}} */ (Object.getOwnPropertyDescriptor(owner, name));
  const get = new Proxy(property.get, {
    apply(native, self) {
      const text = Reflect.apply(native, self, []);
      noteRead(self);
      return text;
    },
  });
  Object.defineProperty(owner, name, { ...property, get });
}

watchText(Node.prototype, 'textContent');
watchText(Node.prototype, 'nodeValue');
watchText(Element.prototype, 'innerHTML');
watchText(HTMLElement.prototype, 'innerText');
Document.prototype.createTreeWalker = new Proxy(Document.prototype.createTreeWalker, {
  apply(native, self, args) {
    const walker = Reflect.apply(native, self, args);
    noteRead(walker.root);
    return walker;
  },
});

performance.addEventListener(`${CHANNEL}showQueries`, () => {
  performance.dispatchEvent(new CustomEvent(`${CHANNEL}queries`, { detail: JSON.stringify([[...queries], [...read]]) }));
});
