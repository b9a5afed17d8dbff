// Runs in the page's own world. It tells activity.js whether the page can learn of a new layout with no event.
import { answer, apply, intercept } from './hooks.js';

/** Hooks that came late have missed what the page did before. */
let observesLayout = document.documentElement !== null;

for (const observer of [ResizeObserver, IntersectionObserver]) {
  intercept(observer.prototype, 'observe', (native, self, args) => {
    observesLayout = true;
    return apply(native, self, args);
  });
}
answer('observesNoLayout', () => !observesLayout);
