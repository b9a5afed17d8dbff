// Waits for what an action started within this document: timers, animations, scrolling.
import { animatedProperties } from '../element/basics.js';
import { askHooks } from '../element/dom.js';
import { awaitEarlierBusyMarks, isMarkedBusy, unwatchBusyMarks, watchBusyMarks } from './busy.js';
import { canHearEvents } from './guard.js';
import { beginNoticing, endNoticing, hasNoticed, msSinceChange } from './noticed.js';
import { hasMutated, knownRoots, observeAll } from '../read/read.js';
import { isEmptyShell, isSpinner, looksUnstarted } from '../read/starting.js';

/** A hidden or throttled frame gets no animation frames. */
const FRAME_FALLBACK_MS = 60;
/** A framework renders in several steps. More rounds of changes than this is a page that never rests. */
const MOST_RENDER_ROUNDS = 3;
/** A poll that has changed nothing for this long is idling, as an editor's does while it has the focus. */
const IDLE_POLL_MS = 300;
/** A spinner may go with no mutation, as when its box fades out. */
const SPINNER_RECHECK_MS = 250;
/** Animating only these changes nothing that can be read or hit. */
const COSMETIC = new RegExp('^(offset|computedOffset|easing|composite|color|background|border|boxShadow|outline|fill|stroke|filter'
  + '|backdropFilter|textDecoration|textShadow|caretColor)');
/** What early/hooks.js calls each kind of work, and how a reply names it. */
const WORK_NAMES = { timer: 'a timer', poll: 'a timer', delay: 'a timer', frame: 'animation frames', idle: 'idle callbacks' };

/** @type {Set<Animation> | null} */
let earlierAnimations = null;
/** The animations that say nothing of the work awaited. It is null during a load. @type {Set<Animation> | null} */
let ignoredSpinners = null;
let scrolledSinceFrame = false;
addEventListener('scroll', () => { scrolledSinceFrame = true; }, { capture: true, passive: true });

/** When the last frame began, if the document has not changed since the one before. */
let quietFrameAt = 0;

let isDeaf = false;
let wasEdited = false;
addEventListener('input', () => { wasEdited = true; }, true);
for (const type of ['submit', 'reset']) addEventListener(type, () => { isDeaf = false; }, true);

function allAnimations() {
  return knownRoots().flatMap((root) => root.getAnimations());
}

/** @param {boolean} deaf mirrors read.Document.Deaf */
export function beginAction(deaf) {
  earlierAnimations = ignoredSpinners = new Set(allAnimations());
  isDeaf = deaf;
  scrolledSinceFrame = wasEdited = false;
  beginNoticing();
  watchBusyMarks(knownRoots());
  askHooks('begin');
}

export function awaitAnySpinner() {
  ignoredSpinners = new Set();
  awaitEarlierBusyMarks();
}

export function endAction() {
  earlierAnimations = ignoredSpinners = null;
  isDeaf = false;
  endNoticing();
  unwatchBusyMarks();
  askHooks('end');
}

/**
 * Resolves after the next frame's scroll events, observers and the tasks they queued.
 * @returns {Promise<void>}
 */
export function nextFrame() {
  if (!canHearEvents()) return Promise.resolve();
  return new Promise((resolve) => {
    const fallback = setTimeout(resolve, FRAME_FALLBACK_MS);
    requestAnimationFrame(() => {
      clearTimeout(fallback);
      quietFrameAt = performance.now();
      const { port1, port2 } = new MessageChannel();
      // The frame queues its task for intersection observers after this first message.
      port1.onmessage = ({ data: isFirst }) => {
        if (isFirst) return port2.postMessage(false);
        port1.close();
        resolve();
      };
      port2.postMessage(true);
    });
  });
}

/** Resolves once the zero-delay timers that are now due have run. */
export function nextTask() {
  return canHearEvents() ? new Promise((resolve) => { setTimeout(resolve); }) : null;
}

/**
 * Resolves a frame after the next mutation, or after atMostMs for changes that have none.
 * @param {number} atMostMs
 */
export async function nextChange(atMostMs) {
  if (!canHearEvents()) return;
  await new Promise((resolve) => {
    const done = () => {
      observer.disconnect();
      clearTimeout(timer);
      resolve(null);
    };
    const observer = new MutationObserver(done);
    const timer = setTimeout(done, atMostMs);
    observeAll(observer);
  });
  await nextFrame();
}

/**
 * Waits until what the action started here is over. Mirrors action.settling.
 * @param {number} atMostMs
 * @param {boolean} delaysToo also wait for debounces and idle callbacks
 */
export async function settle(atMostMs, delaysToo) {
  const began = performance.now();
  const pending = canHearEvents() && !wentUnheard() ? await awaitRest(began + atMostMs, delaysToo) : [];
  const restedMs = Math.max(Math.floor(quietFrameAt - began), 0);
  return { pending, restedMs, noticed: hasNoticed(), readsNoBody: askHooks('readsNoBody') };
}

/** Reports whether the action edited a field and started nothing, since no script of the page can know of it. */
function wentUnheard() {
  const unwatched = isDeaf && knownRoots().length === 1 && askHooks('observesNoLayout');
  return unwatched && wasEdited && !hasMutated() && scheduledWork().length === 0 && startedAnimations().length === 0;
}

/**
 * Returns what is still going on when the document rests or time is up.
 * @param {number} deadline
 * @param {boolean} delaysToo
 */
async function awaitRest(deadline, delaysToo) {
  /** @type {boolean} */
  let changed;
  const observer = new MutationObserver(() => { changed = true; });
  // A page that is still loading changes by itself.
  if (earlierAnimations) observeAll(observer);
  try {
    for (let rounds = 1; ; ) {
      changed = false;
      await nextFrame();
      if (changed) quietFrameAt = 0;
      if (delaysToo) askHooks('reacted');
      const left = deadline - performance.now();
      const animations = startedAnimations();
      const brief = animations.filter((animation) => timeLeft(animation) < left);
      const polling = askHooks('pending poll') && (!earlierAnimations || msSinceChange() < IDLE_POLL_MS);
      const busy = askHooks('busy') || polling || (delaysToo && isDelayed());
      const signs = delaysToo && !busy ? signsOfWaiting() : [];
      if (left <= 0) return [...(busy ? scheduledWork() : signs), ...(animations.length ? ['an animation'] : [])];
      if (busy) await within(left, someWorkDone());
      else if (brief.length) await within(left, Promise.allSettled(brief.map((animation) => animation.finished)));
      else if (signs.length) await nextChange(Math.min(left, SPINNER_RECHECK_MS));
      else if (scrolledSinceFrame && earlierAnimations) scrolledSinceFrame = false;
      else if (!changed || rounds++ >= MOST_RENDER_ROUNDS) return animations.length ? ['an animation'] : [];
    }
  } finally {
    observer.disconnect();
  }
}

/** Reports whether a delay or an idle callback is worth waiting for. Most pages set some as they load, and are ready all the same. */
function isDelayed() {
  if (!askHooks('pending delay') && !askHooks('pending idle')) return false;
  if (earlierAnimations || looksUnstarted()) return true;
  askHooks('started');
  return false;
}

/** Work on a server or in a worker shows only by what the page draws meanwhile. */
function signsOfWaiting() {
  const ignored = ignoredSpinners;
  if (ignored && allAnimations().some((animation) => !ignored.has(animation) && isSpinner(animation))) return ['a spinner'];
  if (ignored && isMarkedBusy()) return ['something marked as busy'];
  return !earlierAnimations && isEmptyShell() ? ["the application's start"] : [];
}

function scheduledWork() {
  return Object.entries(WORK_NAMES).filter(([work]) => askHooks(`pending ${work}`)).map(([, name]) => name);
}

/**
 * @param {number} ms
 * @param {Promise<unknown>} promise
 */
function within(ms, promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    promise.then(() => {
      clearTimeout(timer);
      resolve(null);
    });
  });
}

/** @param {Animation} animation */
function timeLeft({ effect, currentTime, playbackRate }) {
  return (Number(effect?.getComputedTiming().endTime) - Number(currentTime)) / Math.abs(playbackRate);
}

/** Returns the running animations that the action started and that move or reveal content. */
function startedAnimations() {
  const earlier = earlierAnimations;
  if (!earlier) return [];
  return allAnimations().filter((animation) => {
    const { effect } = animation;
    if (earlier.has(animation) || animation.playState !== 'running' || !Number.isFinite(timeLeft(animation))) return false;
    if (!(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
    // A ripple or a progress bar has nothing in it, though a backdrop that fades out is in the way.
    const { target } = effect;
    const empty = !target.textContent?.trim() && !target.querySelector('img,input,button,slot');
    if (empty && getComputedStyle(target).position !== 'fixed') return false;
    return animatedProperties(effect).some((property) => !COSMETIC.test(property));
  });
}

/** Resolves once early/hooks.js has no more work of some kind. */
function someWorkDone() {
  return new Promise((resolve) => performance.addEventListener(`${CHANNEL}done`, resolve, { once: true }));
}
