// Ends a page where it stands, and clears what CDP has no command for.

/** That costs a quarter less of each page than a visit to about:blank would. */
export function forget() {
  window.stop();
  document.open(); // the only way to drop the page's listeners, which write to storage as it unloads
  document.close();
  // All worlds of a document count their callbacks together.
  for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
  for (let id = requestAnimationFrame(() => {}); id > 0; id--) cancelAnimationFrame(id);
  for (let id = requestIdleCallback(() => {}); id > 0; id--) cancelIdleCallback(id);
  window.name = '';
  if (window.origin === 'null') return; // a sandboxed document has no storage
  sessionStorage.clear();
  localStorage.clear(); // here, it comes after the page's own writes
}
