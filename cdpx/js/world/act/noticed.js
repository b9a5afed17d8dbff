// What a person would notice during an action, and the outline after it would not show.
import { askHooks } from '../element/dom.js';
import { changedDrawings, forgetDrawings, hasDrawings, noteDrawings, noteShapeChange } from './drawings.js';
import { changedLooks, forgetLooks, noteLooks } from './looks.js';
import { forgetMessages, goneMessages, hasMessages, notePossibleMessages } from './messages.js';
import { observeAll } from '../read/read.js';

let changedAt = 0;
const watcher = new MutationObserver((records) => {
  changedAt = performance.now();
  for (const record of records) noteShapeChange(record);
  notePossibleMessages(records);
});

let heardInput = false;
for (const type of ['pointermove', 'pointerdown', 'keydown', 'input', 'wheel']) {
  addEventListener(type, () => { heardInput = true; }, { capture: true, passive: true });
}

export function beginNoticing() {
  endNoticing();
  observeAll(watcher);
  noteDrawings();
  noteLooks();
  changedAt = performance.now();
  heardInput = false;
  askHooks('holdPrompts');
}

export function endNoticing() {
  watcher.disconnect();
  forgetDrawings();
  forgetLooks();
  forgetMessages();
  releasePrompts();
}

/** Returns how long it is since the action began or last changed the document. */
export function msSinceChange() {
  return performance.now() - changedAt;
}

/** Lets a person's own clicks raise the browser's prompts again. */
export function releasePrompts() {
  askHooks('releasePrompts');
}

function hasTimerSet() {
  return askHooks('pending later') || askHooks('pending poll');
}

function promptsAskedFor() {
  return ['application', 'passkey', 'permission'].filter((prompt) => askHooks(`asked ${prompt}`));
}

/** Reports whether takeNoticed may have anything to tell, so that most actions need not ask. */
export function hasNoticed() {
  const { formats, classes } = changedLooks();
  return formats.length + classes.length > 0 || hasDrawings() || hasMessages() || hasTimerSet() || promptsAskedFor().length > 0;
}

/** Mirrors action.noticed. Nothing is told twice. */
export function takeNoticed() {
  const prompts = promptsAskedFor();
  askHooks('forgetPrompts');
  const looks = changedLooks();
  forgetLooks();
  return { messages: goneMessages(), drawings: changedDrawings(), looks, prompts, timerSet: hasTimerSet(), heardInput };
}
