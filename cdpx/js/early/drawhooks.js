// Runs in the page's own world. It tells drawings.js of calls that draw on a canvas whose pixels cannot be read.
// They are wrapped only once there is such a canvas, since a page may make thousands of them in a frame.
import { apply, intercept, listen, NativeEvent } from './hooks.js';

const { dispatchEvent: dispatchOn } = EventTarget.prototype;

/** The canvas that was last told of, since drawings.js asked. @type {unknown} */
let lastDrawnOn = null;

/**
 * @param {string} question
 * @param {string[]} interfaces
 * @param {string[]} methods
 */
function watchDrawingWhenAsked(question, interfaces, methods) {
  let watching = false;
  listen(CHANNEL + question, () => {
    lastDrawnOn = null;
    if (watching) return;
    watching = true;
    for (const name of interfaces) {
      const prototype = /** @type {any} */ (window)[name]?.prototype ?? {};
      for (const method of methods) if (method in prototype) intercept(prototype, method, tellOfDrawing);
    }
  });
}

/**
 * @param {Function} native
 * @param {any} context
 * @param {unknown[]} args
 */
function tellOfDrawing(native, context, args) {
  const result = apply(native, context, args);
  if (context.canvas !== lastDrawnOn) {
    lastDrawnOn = context.canvas;
    apply(dispatchOn, lastDrawnOn, [new NativeEvent(`${CHANNEL}drawn`)]);
  }
  return result;
}

watchDrawingWhenAsked('watchWebGL', ['WebGLRenderingContext', 'WebGL2RenderingContext'],
  ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']);
watchDrawingWhenAsked('watch2D', ['CanvasRenderingContext2D'],
  ['clearRect', 'fillRect', 'strokeRect', 'fill', 'stroke', 'fillText', 'strokeText', 'drawImage', 'putImageData']);
