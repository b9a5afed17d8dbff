// The list of a native select, which the tab's browser draws outside the picture.
/** @import { Option, Select } from './types.d.ts' */
import { make, part } from './dom.js';

/** Letters typed this close together spell one name. */
const SPELLING_MS = 1000;

const dialog = part('select', HTMLDialogElement);
const list = part('options', HTMLElement);

let spelt = '';
let speltAt = 0;

/**
 * @param {Select} select
 * @param {(id: number) => void} choose
 */
export function showSelect(select, choose) {
  part('select-title', HTMLElement).textContent = select.name || 'Choose an option';
  list.ariaMultiSelectable = String(select.multiple);
  list.replaceChildren();
  let group = list;
  for (const option of select.options) {
    if (option.group !== (group.ariaLabel ?? '')) group = option.group ? list.appendChild(makeGroup(option.group)) : list;
    group.append(makeOption(option, choose));
  }
  dialog.showModal();
  const buttons = enabledOptions();
  focus(buttons.find((button) => button.ariaSelected === 'true') ?? buttons[0]);
}

export function closeSelect() {
  dialog.close();
}

/** @param {string} label */
function makeGroup(label) {
  return Object.assign(make('div'), { role: 'group', ariaLabel: label });
}

/**
 * @param {Option} option
 * @param {(id: number) => void} choose
 */
function makeOption({ id, label, selected, disabled }, choose) {
  const onclick = () => {
    dialog.close();
    choose(id);
  };
  return Object.assign(make('button', label), { role: 'option', ariaSelected: String(selected), tabIndex: -1, disabled, onclick });
}

function enabledOptions() {
  return [...list.querySelectorAll('button')].filter((button) => !button.disabled);
}

/**
 * Makes an option the list's one stop for the Tab key.
 * @param {HTMLElement | undefined} option
 */
function focus(option) {
  if (!option) return;
  list.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
  option.tabIndex = 0;
  option.focus();
}

/**
 * Returns the option that a key leads to, if any.
 * @param {KeyboardEvent} event
 */
function optionAfter({ key, target, timeStamp }) {
  const options = enabledOptions();
  const at = options.findIndex((option) => option === target);
  const moved = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: options.length - 1 }[key];
  if (moved !== undefined) return options[moved] ?? options[at];
  if (timeStamp - speltAt > SPELLING_MS) spelt = '';
  if ([...key].length > 1 || (key === ' ' && !spelt)) return undefined;
  spelt += key.toLowerCase();
  speltAt = timeStamp;
  return options.find((option) => option.textContent.toLowerCase().startsWith(spelt));
}

list.addEventListener('keydown', (event) => {
  const option = event.ctrlKey || event.metaKey ? undefined : optionAfter(event);
  if (option) event.preventDefault();
  focus(option);
});
// Only the backdrop is the dialog itself.
dialog.addEventListener('click', (event) => event.target === dialog && dialog.close());
