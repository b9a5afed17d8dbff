/** @import { Input, Order, Outcome, State } from './types.d.ts' */
import { part } from './dom.js';
import { explain, say, touchScreen } from './guide.js';
import { keyboard, passKeyboard } from './keyboard.js';
import { passMouse } from './mouse.js';
import { addCalls, clearCalls, showDialog, showTabs, showToolbar } from './panels.js';
import { canvas, draw, expectPictures, pictured } from './picture.js';
import { closeSelect, showSelect } from './select.js';
import { passTouches } from './touch.js';
import { setZoom, toggleZoom } from './zoom.js';

/** The close code whose reason is meant for the person. */
const DISMISSED = 4000;
const LOST = 'skiff has stopped, or the connection was lost. This page keeps trying. For a new link, run skiff view.';
const RETRY_MS = 2000;
/** A tab that opens this soon after the person's input is taken for theirs, as a sign-in's popup is. */
const POPUP_MS = 10_000;

/** @type {WebSocket} */
let socket;
let state = withoutTabs('', 'Connecting…');
let problem = '';
let actedAt = -Infinity;
/** The last input was a click or a tap. */
let clicked = false;

/**
 * @param {string} name
 * @param {string} notice
 * @returns {State}
 */
function withoutTabs(name, notice) {
  return { name, waiting: '', tabs: [], shown: 0, notice, dialog: null };
}

/** @param {Order} order */
function send(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
}

/** @param {Input} input */
function pass(input) {
  if (!pictured()) return;
  clicked = 'mouse' in input && input.mouse.type === 'mouseReleased';
  if ('mouse' in input ? input.mouse.type === 'mousePressed' : !('swipe' in input)) actedAt = performance.now();
  send({ tab: pictured(), ...input });
}

function refresh() {
  explain(state, problem);
}

/** @param {string} text why the last input did nothing, or '' */
function complain(text) {
  problem = text;
  refresh();
}

/** @param {State} next */
function show(next) {
  const opened = next.tabs.findLast((tab) => !state.tabs.some((known) => known.id === tab.id));
  if (opened && state.shown && performance.now() - actedAt < POPUP_MS) send({ tab: opened.id, show: true });
  if (next.shown !== state.shown) {
    closeSelect();
    keyboard.blur(); // the rest of a password must not go to another tab
    setZoom(1);
  }
  state = next;
  say('name', state.name);
  expectPictures(state.notice ? 0 : state.shown);
  showTabs(state, send);
  showToolbar(state);
  showDialog(state.dialog, state.shown, send);
  addCalls(state.calls ?? []);
  refresh();
}

/** @param {Outcome} outcome */
function hear({ tab, focus, problem }) {
  if (tab !== state.shown) return;
  if (problem) complain(problem);
  if (focus && !focus.takesText && clicked && touchScreen.matches) keyboard.blur(); // a phone's keyboard would cover the picture
  if (focus?.select) showSelect(focus.select, (id) => pass({ choose: id }));
}

/** @param {'Live' | 'Disconnected'} status */
function showStatus(status) {
  say('status', status);
  part('status', HTMLElement).className = status === 'Live' ? 'live' : 'over';
}

/** @param {MessageEvent<string | ArrayBuffer>} message */
async function receive({ data }) {
  if (typeof data !== 'string') {
    const first = canvas.hidden;
    await draw(data);
    if (first) refresh();
    return;
  }
  /** @type {State | Outcome} */
  const news = JSON.parse(data);
  showStatus('Live');
  if ('tabs' in news) show(news);
  else hear(news);
}

/** Connects, and again after each loss: a phone drops the socket while its owner looks up a code in another app. */
function connect() {
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => socket.send(location.hash.slice(1));
  socket.onmessage = receive;
  socket.onclose = ({ code, reason }) => {
    showStatus('Disconnected');
    show(withoutTabs(state.name, code === DISMISSED ? reason : LOST));
    clearCalls();
    if (code !== DISMISSED) setTimeout(connect, RETRY_MS);
  };
}

part('back', HTMLElement).onclick = () => send({ tab: state.shown, step: -1 });
part('forward', HTMLElement).onclick = () => send({ tab: state.shown, step: 1 });
part('reload', HTMLElement).onclick = () => send({ tab: state.shown, reload: true });
part('zoom', HTMLElement).onclick = toggleZoom;
part('type', HTMLElement).onclick = () => keyboard.focus({ preventScroll: true });
// A new link differs only in its fragment, which loads nothing by itself.
addEventListener('hashchange', () => location.reload());
for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => complain(''), { capture: true });
for (const type of ['focus', 'blur']) keyboard.addEventListener(type, refresh);
passMouse(pass);
passTouches(pass);
passKeyboard(pass, complain);
connect();
