// Clears what a tab keeps for its next document, and CDP has no command for.

export function forget() {
  window.name = '';
  if (window.origin === 'null') return; // a sandboxed document has no storage
  sessionStorage.clear();
  localStorage.clear(); // here, it comes after the page's own writes
}
