// Tells whether the page reads the body of a fetch. Chrome ends a no-store request only once
// that is done, so one whose answer the page ignores would seem to be under way for ever.
import { answer, apply, intercept } from './hooks.js';

let bodiesBeingRead = 0;
/** Nothing tells when a page has finished with a stream. */
let streamsBodies = false;

const { finally: atLast } = Promise.prototype;

for (const reader of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'].filter((name) => name in Response.prototype)) {
  intercept(Response.prototype, reader, (native, self, args) => {
    const read = apply(native, self, args);
    bodiesBeingRead++;
    return apply(atLast, read, [() => bodiesBeingRead--]); // the page gets the new promise, so a rejection stays its own to handle
  });
}

const bodyProperty = Object.getOwnPropertyDescriptor(Response.prototype, 'body') ?? {};
intercept(bodyProperty, 'get', (native, self, args) => {
  streamsBodies = true;
  return apply(native, self, args);
});
Object.defineProperty(Response.prototype, 'body', bodyProperty);

answer('readsNoBody', () => bodiesBeingRead === 0 && !streamsBodies);
