// Runs in the page's own world before its scripts, and notes the elements that they look for.
// A script that finds nothing on this page may change another, which has such an element.

const MOST_QUERIES = 2000;
/** Each is a selector, after one for the element that it was asked of. @type {Set<string>} */
const queries = new Set();

/** @param {unknown} scope */
function scopeOf(scope) {
  if (!(scope instanceof Element) || scope === document.body || scope === document.documentElement) return '';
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

performance.addEventListener(`${CHANNEL}showQueries`, () => {
  performance.dispatchEvent(new CustomEvent(`${CHANNEL}queries`, { detail: JSON.stringify([...queries]) }));
});
