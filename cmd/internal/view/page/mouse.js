/** @import { Input, Pointing } from './types.d.ts' */
import { hasKeyboard, modifiers, takeKeyboard } from './keyboard.js';
import { canvas } from './picture.js';
import { onPicture, pan, zoom, zoomAt } from './zoom.js';

const LINE_PIXELS = 40;
/** How far the wheel turns, with Ctrl held, to double the zoom. A touchpad reports a pinch that way. */
const DOUBLING_PIXELS = 200;
const BUTTONS = ['left', 'middle', 'right'];

/**
 * @param {Pointing['type']} type
 * @param {MouseEvent} event
 * @returns {Pointing}
 */
function pointing(type, event) {
  return { type, ...onPicture(event), button: event.buttons & 1 ? 'left' : 'none', buttons: event.buttons, modifiers: modifiers(event) };
}

/**
 * Passes on what the mouse does on the picture, from the first click: someone who
 * only watches must not move the agent's mouse or its page. A drag goes on beyond the edge.
 * @param {(input: Input) => void} send
 */
export function passMouse(send) {
  const held = new Set();
  canvas.addEventListener('mousedown', (event) => {
    const button = BUTTONS[event.button];
    if (!button) return;
    event.preventDefault();
    const mouse = { ...pointing('mousePressed', event), button, count: event.detail };
    takeKeyboard(event);
    held.add(button);
    send({ mouse });
  });
  addEventListener('mouseup', (event) => {
    const button = BUTTONS[event.button];
    if (held.delete(button)) send({ mouse: { ...pointing('mouseReleased', event), button, count: event.detail } });
  });
  addEventListener('mousemove', (event) => {
    if ((event.target === canvas && hasKeyboard()) || held.size > 0) send({ mouse: pointing('mouseMoved', event) });
  });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    const unit = [1, LINE_PIXELS, canvas.height][event.deltaMode];
    const by = { x: event.deltaX * unit, y: event.deltaY * unit };
    if (event.ctrlKey) {
      zoomAt(zoom * 2 ** (-by.y / DOUBLING_PIXELS), onPicture(event), event);
      return;
    }
    const rest = pan(by);
    if (hasKeyboard() && (rest.x || rest.y)) send({ mouse: { ...pointing('mouseWheel', event), deltaX: rest.x, deltaY: rest.y } });
  }, { passive: false });
}
