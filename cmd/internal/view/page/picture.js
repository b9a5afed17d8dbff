import { part } from './dom.js';

export const canvas = part('picture', HTMLCanvasElement);

/** The tab whose pictures are wanted, or 0. */
let wanted = 0;
/** @type {ArrayBuffer | null} The newest message that has not been drawn. */
let waiting = null;
let drawing = false;

/** The tab that the person is looking at, or 0. */
export const pictured = () => (canvas.hidden ? 0 : wanted);

/**
 * Takes away the picture of any other tab.
 * @param {number} tab
 */
export function expectPictures(tab) {
  if (tab === wanted) return;
  wanted = tab;
  canvas.hidden = true;
  canvas.getContext('2d')?.reset();
}

/**
 * Draws a message of a tab's id and a JPEG, unless a newer one overtakes it.
 * @param {ArrayBuffer} message
 */
export async function draw(message) {
  if (tabOf(message) !== wanted) return;
  waiting = message;
  if (drawing) return;
  drawing = true;
  try {
    while (waiting) {
      const next = waiting;
      waiting = null;
      const bitmap = await createImageBitmap(new Blob([new Uint8Array(next, 4)], { type: 'image/jpeg' }));
      if (tabOf(next) === wanted) paint(bitmap);
      bitmap.close();
    }
  } finally {
    drawing = false;
  }
}

/** @param {ArrayBuffer} message */
function tabOf(message) {
  return new DataView(message).getUint32(0);
}

/** @param {ImageBitmap} bitmap */
function paint(bitmap) {
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    canvas.width = bitmap.width;
    canvas.height = bitmap.height;
    canvas.style.setProperty('--width', String(bitmap.width));
    canvas.style.setProperty('--height', String(bitmap.height));
  }
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  canvas.hidden = false;
}
