// Runs in the page's own world. CDP shows none of the browser's own prompts, so this notes what would raise one.
import { answer, apply, intercept, listen } from './hooks.js';

/** Mirrors cdpx.browserSchemes. */
const BROWSER_SCHEME = /^(https?|wss?|file|about|blob|data|javascript|filesystem|view-source|devtools|chrome[\w-]*|edge):/;
const PERMISSION_CALLS = [
  ['Geolocation', 'getCurrentPosition'], ['Geolocation', 'watchPosition'],
  ['MediaDevices', 'getUserMedia'], ['MediaDevices', 'getDisplayMedia'],
];

let asked = { application: false, passkey: false, permission: false };
let acting = false;

// The question whether to open another application takes all input, and nothing in CDP closes it. A person's own links still work.
window.navigation?.addEventListener('navigate', (event) => {
  if (BROWSER_SCHEME.test(event.destination.url) || (ATTENDED && !acting) || !event.cancelable) return;
  event.preventDefault();
  asked.application = true;
});

for (const method of window.CredentialsContainer ? ['get', 'create'] : []) {
  intercept(CredentialsContainer.prototype, method, (native, self, args) => {
    asked.passkey ||= Boolean(args[0]?.publicKey) && args[0].mediation !== 'conditional';
    return apply(native, self, args);
  });
}

/** @type {Parameters<typeof intercept>[2]} */
function notePermission(native, self, args) {
  asked.permission = true;
  return apply(native, self, args);
}

for (const [name, method] of PERMISSION_CALLS) {
  const prototype = /** @type {any} */ (window)[name]?.prototype;
  if (prototype?.[method]) intercept(prototype, method, notePermission);
}
if (window.Notification) intercept(Notification, 'requestPermission', notePermission);

listen(`${CHANNEL}holdPrompts`, () => { acting = true; });
listen(`${CHANNEL}releasePrompts`, () => { acting = false; });
listen(`${CHANNEL}forgetPrompts`, () => { asked = { application: false, passkey: false, permission: false }; });
for (const kind of /** @type {(keyof typeof asked)[]} */ (Object.keys(asked))) answer(`asked ${kind}`, () => asked[kind]);
