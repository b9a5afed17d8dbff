/** @import { Input, Order, State } from './types.d.ts' */
import { part } from './dom.js';
import { keyboard, passKeyboard, passMouse } from './input.js';
import { addCalls, clearCalls, showDialog, showTabs } from './panels.js';
import { canvas, draw, expectPictures, pictured } from './picture.js';

/** The close code whose reason is meant for the person. */
const DISMISSED = 4000;
/** A tab that opens this soon after the person's input is taken for theirs, as a sign-in's popup is. */
const POPUP_MS = 10_000;

const status = part('status', HTMLElement);
const notice = part('notice', HTMLElement);
const hint = part('hint', HTMLElement);
const socket = new WebSocket(`ws://${location.host}/live`);

/** @type {State} */
let state = { name: '', tabs: [], shown: 0, notice: 'Connecting…', dialog: null };
let actedAt = -Infinity;

/** @param {Order} order */
function send(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
}

/** @param {Input} input */
function pass(input) {
  if (!pictured()) return;
  if (!('mouse' in input) || input.mouse.type === 'mousePressed') actedAt = performance.now();
  send({ tab: pictured(), ...input });
}

/** @param {State} next */
function show(next) {
  const opened = next.tabs.findLast((tab) => !state.tabs.some((known) => known.id === tab.id));
  if (opened && performance.now() - actedAt < POPUP_MS) send({ tab: opened.id, show: true });
  if (next.shown !== state.shown) keyboard.blur(); // the rest of a password must not go to another tab
  state = next;
  part('name', HTMLElement).textContent = state.name;
  expectPictures(state.notice ? 0 : state.shown);
  showTabs(state, send);
  showDialog(state.dialog, state.shown, send);
  addCalls(state.calls ?? []);
  explain();
}

/** Says why there is no picture, or what can be done with the one that there is. */
function explain() {
  notice.textContent = state.notice || (canvas.hidden && !state.dialog ? 'Waiting for a picture…' : '');
  if (canvas.hidden) hint.textContent = '';
  else if (document.activeElement === keyboard) hint.textContent = 'Your mouse and keys go to the tab. Press Esc twice to let go.';
  else hint.textContent = 'You are watching. Click in the picture to take part.';
}

socket.binaryType = 'arraybuffer';
socket.addEventListener('open', () => socket.send(location.hash.slice(1)));
socket.addEventListener('message', async ({ data }) => {
  if (typeof data === 'string') {
    status.textContent = 'Live';
    status.className = 'live';
    show(JSON.parse(data));
    return;
  }
  const first = canvas.hidden;
  await draw(data);
  if (first) explain();
});
socket.addEventListener('close', ({ code, reason }) => {
  status.textContent = 'Disconnected';
  status.className = 'over';
  const why = code === DISMISSED ? reason : 'skiff has stopped, or the connection was lost. Reload, or run skiff view for a new link.';
  show({ name: state.name, tabs: [], shown: 0, notice: why, dialog: null });
  clearCalls();
});

// A new link differs only in its fragment, which loads nothing by itself.
addEventListener('hashchange', () => location.reload());
keyboard.addEventListener('focus', explain);
keyboard.addEventListener('blur', explain);
passMouse(pass);
passKeyboard(pass, (problem) => { hint.textContent = problem; });
