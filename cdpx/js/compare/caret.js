// A blinking caret would make two pictures of one page differ.
import { nextFrame } from '../world/act/activity.js';
import { focusedElement } from '../world/element/dom.js';

/** An animation changes neither the DOM nor a style sheet. @type {Animation | undefined} */
let caretHiding;

export async function hideCaret() {
  const field = focusedElement();
  if (!field?.matches(':read-write')) return;
  caretHiding = field.animate({ caretColor: 'transparent' }, { duration: 0, fill: 'forwards' });
  await nextFrame();
}

export function showCaret() {
  caretHiding?.cancel();
}
