// Watches a file input as the browser fills it, which for a folder takes a moment.

/** @type {Promise<unknown>} */
let filesArrived = Promise.resolve();

/**
 * Returns whether the input takes a folder.
 * @param {HTMLInputElement} input
 */
export function watchFileInput(input) {
  filesArrived = new Promise((resolve) => {
    // The window hears first, and the input alone if it is in no document. The same files again count as a cancel.
    for (const type of input.webkitdirectory ? ['input', 'cancel'] : []) {
      for (const target of [window, input]) target.addEventListener(type, resolve, { capture: true, once: true });
    }
  });
  return input.webkitdirectory;
}

export async function awaitFolder() {
  await filesArrived;
}
