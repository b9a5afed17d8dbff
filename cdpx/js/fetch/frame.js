// The elements of the frames that the last capture found, for Go to ask CDP about.

/** @param {number} index */
export function frame(index) {
  return globalThis.lastCapture?.frames[index];
}
