// Fingers on the picture. A tap clicks, a swipe scrolls, a pinch zooms, and a finger that rests holds the mouse down.
/** @import { Input, Point, Pointer, Pointing } from './types.d.ts' */
import { endComposition, takeKeyboard } from './keyboard.js';
import { canvas } from './picture.js';
import { frame, onPicture, pan, zoom, zoomAt } from './zoom.js';

/** How far a finger may slip in a tap. */
const SLIP_PIXELS = 10;
const HOLD_MS = 600;
/** Just inside the picture's far edges, and clear of the page's scroll bars. */
const FARTHEST_SHARE = 0.97;

/**
 * What the fingers that are down now mean.
 * @typedef {object} Gesture
 * @property {(touches: Pointer[]) => void} [move]
 * @property {(lifted: Pointer, cancelled: boolean) => void} [end]
 */

/** @type {(input: Input) => void} */
let send;
/** @type {Gesture} */
let gesture = {};

/**
 * @param {Pointer} a
 * @param {Pointer} b
 */
function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/**
 * @param {Pointing['type']} type
 * @param {Point} spot
 * @param {0 | 1} buttons those that are down afterwards
 */
function point(type, spot, buttons) {
  const moving = type === 'mouseMoved';
  send({ mouse: { type, ...spot, button: moving && !buttons ? 'none' : 'left', buttons, count: moving ? 0 : 1, modifiers: 0 } });
}

/** @param {Point} spot */
function press(spot) {
  endComposition();
  point('mouseMoved', spot, 0);
  point('mousePressed', spot, 1);
}

/**
 * One finger, until it moves, rests or lifts.
 * @param {Pointer} first
 * @param {boolean} onTarget it is on the picture, and not beside it
 * @returns {Gesture}
 */
function tap(first, onTarget) {
  const spot = onPicture(first);
  const resting = onTarget ? setTimeout(() => { gesture = hold(first, spot); }, HOLD_MS) : undefined;
  return {
    move(touches) {
      if (distance(first, touches[0]) <= SLIP_PIXELS) return;
      clearTimeout(resting);
      gesture = swipe(first, spot);
      gesture.move?.(touches);
    },
    end(lifted, cancelled) {
      clearTimeout(resting);
      if (onTarget && !cancelled) hold(first, spot).end?.(lifted, false);
    },
  };
}

/**
 * Presses the mouse, and drags once the finger has really moved.
 * @param {Pointer} first
 * @param {Point} spot
 * @returns {Gesture}
 */
function hold(first, spot) {
  let dragged = false;
  press(spot);
  return {
    move([touch]) {
      dragged ||= distance(first, touch) > SLIP_PIXELS;
      if (!dragged) return;
      spot = onPicture(touch);
      point('mouseMoved', spot, 1);
    },
    end(lifted, cancelled) {
      // A phone raises its keyboard only during the tap, before the tab can say whether it hit a field.
      if (!dragged && !cancelled) takeKeyboard(lifted);
      point('mouseReleased', spot, 0);
    },
  };
}

/**
 * Moves an enlarged picture and, from its edge on, the page.
 * @param {Pointer} last
 * @param {Point} spot
 * @returns {Gesture}
 */
function swipe(last, spot) {
  const inside = (/** @type {number} */ share) => (share > 0 && share < FARTHEST_SHARE ? share : 0.5);
  const from = { x: inside(spot.x), y: inside(spot.y) };
  return {
    move([touch]) {
      const rest = pan({ x: last.clientX - touch.clientX, y: last.clientY - touch.clientY });
      last = touch;
      if (rest.x || rest.y) send({ swipe: { from, by: { x: -rest.x / canvas.offsetWidth, y: -rest.y / canvas.offsetHeight } } });
    },
  };
}

/**
 * Keeps the spot that was between two fingers between them.
 * @param {Pointer[]} first
 * @returns {Gesture}
 */
function pinch(first) {
  const middle = (/** @type {Pointer[]} */ [a, b]) => ({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
  const spot = onPicture(middle(first));
  const zoomPerPixel = zoom / Math.max(distance(first[0], first[1]), 1);
  return { move: (touches) => zoomAt(zoomPerPixel * distance(touches[0], touches[1]), spot, middle(touches)) };
}

/**
 * Copies the positions, since a browser may reuse its Touch objects.
 * @param {TouchList} touches
 */
function positions(touches) {
  return Array.from(touches, ({ clientX, clientY }) => ({ clientX, clientY }));
}

/** @param {(input: Input) => void} pass */
export function passTouches(pass) {
  send = pass;
  /** @param {TouchEvent} event */
  const finish = (event) => {
    if (event.cancelable) event.preventDefault(); // or mouse events would follow
    gesture.end?.(event.changedTouches[0], event.type !== 'touchend');
    gesture = {};
  };
  frame.addEventListener('touchstart', (event) => {
    finish(event);
    const fingers = positions(event.touches);
    if (!canvas.hidden) gesture = fingers.length === 1 ? tap(fingers[0], event.target === canvas) : pinch(fingers);
  }, { passive: false });
  frame.addEventListener('touchmove', (event) => gesture.move?.(positions(event.touches)), { passive: true });
  frame.addEventListener('touchend', finish);
  frame.addEventListener('touchcancel', finish);
}
