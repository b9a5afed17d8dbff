/** @import { Call, Dialog, Order, State } from './types.d.ts' */
import { make, part } from './dom.js';

const MOST_CALLS = 50;

const tabs = part('tabs', HTMLElement);
const calls = part('calls', HTMLOListElement);
const form = part('dialog', HTMLFormElement);
const answer = part('dialog-text', HTMLInputElement);
const dismiss = part('dialog-dismiss', HTMLButtonElement);

let listed = '';
let asking = '';

/**
 * @param {State} state
 * @param {(order: Order) => void} send
 */
export function showTabs(state, send) {
  const listing = JSON.stringify([state.tabs, state.shown]);
  if (listing === listed) return; // a new button would lose the focus, or a click in progress
  listed = listing;
  const hadFocus = tabs.contains(document.activeElement);
  tabs.replaceChildren(...state.tabs.map((tab) => {
    const button = make('button', make('span', tab.title || tab.url || `Tab ${tab.id}`));
    if (tab.active) button.append(make('small', 'agent'));
    button.ariaCurrent = String(tab.id === state.shown);
    button.onclick = () => send({ tab: tab.id, show: true });
    return button;
  }));
  if (hadFocus) [...tabs.querySelectorAll('button')].find((button) => button.ariaCurrent === 'true')?.focus();
}

/** @param {State} state */
export function showToolbar({ tabs, shown, notice, dialog }) {
  part('address', HTMLElement).textContent = tabs.find((tab) => tab.id === shown)?.url ?? '';
  for (const id of ['back', 'forward']) part(id, HTMLButtonElement).disabled = !shown || dialog !== null;
  for (const id of ['reload', 'zoom', 'type']) part(id, HTMLButtonElement).disabled = notice !== '' || dialog !== null;
}

/** @param {Call[]} latest oldest first */
export function addCalls(latest) {
  for (const call of latest) {
    const time = new Date(call.began).toLocaleTimeString([], { hourCycle: 'h23' });
    const took = call.tookMs < 1000 ? `${call.tookMs} ms` : `${(call.tookMs / 1000).toFixed(1)} s`;
    const item = make('li', make('b', call.tool.replace(/^browser_/, '')), make('small', `${took} · ${time}`));
    if (call.subject) item.append(make('p', call.subject));
    if (call.change) item.appendChild(make('p', call.change)).className = 'change';
    if (call.failure) item.appendChild(make('p', call.failure)).className = 'failure';
    item.classList.toggle('failed', call.failure !== '');
    item.classList.toggle('nested', call.nested);
    calls.prepend(item);
  }
  while (calls.children.length > MOST_CALLS) calls.lastElementChild?.remove();
}

export function clearCalls() {
  calls.replaceChildren();
}

/**
 * Shows a tab's dialog, or none.
 * @param {Dialog | null} dialog
 * @param {number} tab
 * @param {(order: Order) => void} send
 */
export function showDialog(dialog, tab, send) {
  if ((dialog?.dialogId ?? '') === asking) return;
  asking = dialog?.dialogId ?? '';
  form.hidden = !dialog;
  answer.value = dialog?.defaultValue ?? '';
  if (!dialog) return;

  const leaving = dialog.type === 'beforeunload';
  part('dialog-message', HTMLElement).textContent = leaving ? 'Leave this page? Changes may not be saved.' : dialog.message;
  answer.hidden = dialog.type !== 'prompt';
  dismiss.hidden = dialog.type === 'alert';
  /** @param {boolean} accept */
  const reply = (accept) => send({ tab, answer: { id: dialog.dialogId, accept, text: accept ? answer.value : '' } });
  dismiss.onclick = () => reply(false);
  form.onsubmit = (event) => {
    event.preventDefault();
    reply(true);
  };
  // The focus stays where it is: keys meant for a field, a password's perhaps, must not answer a dialog.
}
