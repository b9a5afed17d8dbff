// Which fields ask for a secret. early/typed.js loads this into every document, so it imports nothing.

const SECRET_HOLDERS = /^(text|tel|number|password|textarea)$/;
/** A field about a secret, such as a token's name, holds none. */
const ABOUT_A_SECRET = /\b(name|hint|label|title|description|search|filter|holder|expir\w*|question|url|path|file|id|post\w*|zip)\b/;

/** @type {[kind: string, autocomplete: RegExp | null, words: RegExp][]} */
const SECRET_KINDS = [
  ['password', /-password\b/, /\b(pass ?(word|phrase|code)|passwd|pwd)\b/],
  ['card', /\bcc-number\b/, /\b((card|cc) ?(number|num|no)|(credit|debit) ?card$)\b|kartennummer|numéro de carte|número de (la )?tarjeta/],
  ['code', /\b(cc-csc|one-time-code)\b/, anyPhrase(/cv[cv]2?|csc|t?otp|2fa|mfa|pin(?! ?code)/,
    /(security|verification|authenticat\w+|one time|two factor|recovery|backup|access|sms|login|digit) code/)],
  ['key', null, anyPhrase(/(api|access|private|stream|licen[cs]e|encryption|network|shared|wpa) ?key|psk|secret( key)?$/,
    /(api|access|auth\w*|bearer|bot|refresh) token|^token$|(recovery|seed) phrase/)],
];

/**
 * Returns password, card, code or key, or '' for an ordinary field.
 * @param {Element} el
 */
export function secretKindOf(el) {
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) || !SECRET_HOLDERS.test(el.type)) return '';
  const autocomplete = el.getAttribute('autocomplete') ?? '';
  const clues = cluesToSecret(el);
  const declared = SECRET_KINDS.find(([, token]) => token?.test(autocomplete));
  const named = SECRET_KINDS.find(([, , words]) => clues.some((clue) => words.test(clue) && !ABOUT_A_SECRET.test(clue)));
  if (declared || named) return (declared ?? named)?.[0] ?? '';
  if (codeBoxesOf(el).length) return 'code';
  return el.type === 'password' || showsDots(el) ? 'password' : '';
}

/**
 * Returns each thing that a field is called, as lower-case words.
 * @param {HTMLInputElement | HTMLTextAreaElement} el
 */
function cluesToSecret(el) {
  const labels = [...(el.labels ?? []), ...(el.ariaLabelledByElements ?? [])].map((label) => label.textContent);
  // A form laid out as a table has its captions in the cells before.
  const caption = labels.length ? null : el.closest('td')?.previousElementSibling?.textContent ?? null;
  return [...labels, caption, el.ariaLabel, el.placeholder, el.name, el.id].map(asWords);
}

/** @param {string | null} clue such as "API key (required)", "apiKey" or "user[api_key]" */
function asWords(clue) {
  const longest = 200;
  return (clue ?? '').slice(0, longest).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/\(.*?\)/g, (aside) => (/\s|required|optional/i.test(aside) ? '' : aside))
    .replace(/[^\p{L}\p{N}]+/gu, ' ').trim().toLowerCase();
}

/**
 * Returns the row of one-character boxes for a code that el is one of, or none.
 * @param {Element} el
 * @returns {HTMLInputElement[]}
 */
export function codeBoxesOf(el) {
  const [fewest, most, levels] = [4, 12, 3];
  let row = el instanceof HTMLInputElement && el.maxLength === 1 ? el.parentElement : null;
  for (let level = 0; row && level < levels; level++, row = row.parentElement) {
    const boxes = [...row.querySelectorAll('input')].filter((input) => input.maxLength === 1);
    if (boxes.length < fewest) continue;
    const around = [row.ariaLabel, row.id, row.className, row.textContent, row.previousElementSibling?.textContent ?? ''].map(asWords);
    const clues = [...around, ...boxes.flatMap((box) => [...cluesToSecret(box), box.autocomplete, box.type])];
    return boxes.length <= most && clues.some((clue) => /\b(code|t?otp|pin|digit|password)\b/.test(clue)) ? boxes : [];
  }
  return [];
}

/** @param {Element} el */
export function showsDots(el) {
  return getComputedStyle(el).getPropertyValue('-webkit-text-security') !== 'none';
}

/** @param {RegExp[]} phrases */
function anyPhrase(...phrases) {
  return new RegExp(`\\b(${phrases.map(({ source }) => source).join('|')})\\b`);
}
