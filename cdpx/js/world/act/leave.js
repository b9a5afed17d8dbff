// Lets the tab leave a page whose script was stuck.

/** Empties the document, which is the only way to drop listeners that the page added, and ends its timers. */
export function leaveUnheard() {
  document.open();
  document.close();
  // Chrome switches scripts on again just before the next page arrives, and a timer due then would spin beyond reach.
  // All worlds of a document count their timers together.
  for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
  for (let id = requestAnimationFrame(() => {}); id > 0; id--) cancelAnimationFrame(id);
  // The back-forward cache would bring back the empty page.
  addEventListener('pageshow', ({ persisted }) => { if (persisted) location.reload(); });
}
