// Where a document leads, whether or not the link shows: a closed menu has the site's other pages.

const LONGEST_TEXT = 200;

/**
 * Mirrors render.Link. Of the links to one page's sections, only the first is returned.
 * @param {(Document | ShadowRoot)[]} roots
 */
export function linksIn(roots) {
  /** @type {Map<string, {address: string, text: string}>} */
  const links = new Map();
  for (const el of roots.flatMap((root) => [...root.querySelectorAll('a[href],area[href],iframe[src],frame[src]')])) {
    const written = (el.getAttribute(el.localName.endsWith('frame') ? 'src' : 'href') ?? '').replace(/#(?![/!]).*/s, '');
    if (links.has(written)) continue;
    const address = window === top ? written : URL.parse(written, el.baseURI)?.href ?? ''; // a frame has another base
    links.set(written, { address: address.toWellFormed(), text: (el.textContent ?? '').trim().slice(0, LONGEST_TEXT).toWellFormed() });
  }
  return [...links.values()];
}
