// A field in a tab of skiff's own, through which the browser's copy and paste commands reach the clipboard.

/** @param {string} text what a copy puts on the clipboard */
export function showField(text) {
  const field = document.body.appendChild(document.createElement('textarea'));
  field.oncopy = (event) => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  // The field itself would change line ends, and take long to lay out a large text.
  field.onpaste = (event) => {
    event.preventDefault();
    field.dataset.pasted = event.clipboardData?.getData('text/plain').toWellFormed();
  };
  field.focus();
  return '';
}

export function pastedText() {
  return document.querySelector('textarea')?.dataset.pasted ?? '';
}
