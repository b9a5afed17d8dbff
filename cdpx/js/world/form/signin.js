// Finding the parts of a sign-in form.
import { descendants, squeeze } from '../element/dom.js';
import { describe } from '../locate/find.js';
import { nameOf } from '../element/names.js';
import { isDisabled, isSecret } from '../element/states.js';
import { isVisible } from '../element/visibility.js';

const ACCOUNT_WORDS = /user|login|e-?mail|account|identifier|benutzer|usuario|utilisateur/i;
const CODE_WORDS = /one-time|\b(t?otp|2fa|mfa)\b|(verification|security|authentication|digit) code/i;
const ENTRY_WORDS = /^((log|sign)[ -]?(in|on)|anmelden|se connecter|connexion|iniciar sesión|entrar|войти|ログイン|登录)$/i;
const ONWARD_WORDS = /^(next|continue|submit|verify|confirm|weiter|suivant|continuer|siguiente|continuar|далее|次へ|下一步)$/i;

/** @param {HTMLInputElement} input */
function cluesOf(input) {
  return [input.getAttribute('autocomplete'), input.type, input.name, input.id, input.placeholder, nameOf(input)].join(' ');
}

/** Mirrors query.signInParts. */
export function signInParts() {
  const all = [...descendants(document)];
  const fields = all.filter((el) => el instanceof HTMLInputElement)
    .filter((el) => /^(text|email|tel|number|password)$/.test(el.type) && !el.readOnly && !isDisabled(el) && isVisible(el)
      && !(el.tabIndex < 0 && el.closest('[aria-hidden=true]'))); // a decoy for password managers
  const passwords = fields.filter((el) => el.type === 'password' && !el.autocomplete.includes('new-password'));
  /** @type {(of: HTMLInputElement, among: HTMLInputElement[]) => HTMLInputElement[]} */
  const formMates = (of, among) => among.filter((el) => el.form === of.form);
  // A form that asks twice registers or changes a password.
  const password = passwords.find((el) => formMates(el, passwords).length === 1);
  const code = fields.find((el) => CODE_WORDS.test(cluesOf(el)));
  const plain = fields.filter((el) => el.type !== 'password' && el !== code);
  const named = plain.filter((el) => ACCOUNT_WORDS.test(cluesOf(el)) || isSecret(el));
  /** @param {HTMLInputElement[]} among */
  const before = (among) => password && formMates(password, among).findLast((el) => fields.indexOf(el) < fields.indexOf(password));

  const controls = all.filter((el) => el.matches('a[href],button,input[type=submit],input[type=button],[role=button]') && isVisible(el));
  const says = (/** @type {Element} */ el, /** @type {RegExp} */ words) => words.test(squeeze(nameOf(el)));
  /** @param {HTMLInputElement} field */
  const buttonFor = (field) => controls.find((el) => all.indexOf(el) > all.indexOf(field) && (!field.form || field.form.contains(el))
    && (says(el, ENTRY_WORDS) || says(el, ONWARD_WORDS)));
  // Without a password, a newsletter's field must not pass for the first step.
  const account = password ? before(named) ?? (password.form ? before(plain) : undefined)
    : named.find((el) => /username/.test(el.getAttribute('autocomplete') ?? '') || buttonFor(el));
  const asked = password ? undefined : code;
  const last = password ?? asked ?? account;
  const button = last ? buttonFor(last) : controls.find((el) => says(el, ENTRY_WORDS));
  return {
    account: account && describe(account), password: password && describe(password), button: button && describe(button),
    code: asked && describe(asked),
  };
}
