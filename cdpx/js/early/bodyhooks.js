// Tells whether the page reads the body of a fetch. If it does not, Chrome ends the request 50 ms
// after its answer, or never if that is no-store, though nothing more can come of it.
import { answer, apply, beginStep, intercept } from './hooks.js';

let bodiesBeingRead = 0;
/** Nothing tells when a page has finished with a stream. */
let streamsBodies = false;

const { finally: atLast } = Promise.prototype;
const cacheMethods = window.Cache?.prototype ?? {};
/** @type {[object, string[]][]} */
const READERS = [
  [Response.prototype, ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']],
  [window.WebAssembly ?? {}, ['compileStreaming', 'instantiateStreaming']],
  [cacheMethods, ['add', 'addAll', 'put']],
];

for (const [owner, readers] of READERS) {
  for (const reader of readers.filter((name) => name in owner)) {
    intercept(owner, reader, (native, self, args) => {
      const read = apply(native, self, args);
      const endStep = owner === cacheMethods ? beginStep() : null; // a cache writes on after the request has ended
      bodiesBeingRead++;
      // The page gets the new promise, so a rejection stays its own to handle.
      return apply(atLast, read, [() => {
        bodiesBeingRead--;
        endStep?.();
      }]);
    });
  }
}

const bodyProperty = Object.getOwnPropertyDescriptor(Response.prototype, 'body') ?? {};
intercept(bodyProperty, 'get', (native, self, args) => {
  streamsBodies = true;
  return apply(native, self, args);
});
Object.defineProperty(Response.prototype, 'body', bodyProperty);

answer('readsNoBody', () => bodiesBeingRead === 0 && !streamsBodies);
