// Roles as Chrome computes them, in lower case. A differential test holds these
// rules against Accessibility.getFullAXTree.
import { closest, parentOf } from './dom.js';

/** @param {string} list */
export function wordSet(list) {
  return new Set(list.split(/\s+/));
}

export const FIELD_ROLES = wordSet('textbox searchbox combobox spinbutton slider checkbox radio switch date datetime inputtime colorwell');
const PRESSED_ROLES = wordSet('button link option tab menuitem menuitemcheckbox menuitemradio treeitem disclosuretriangle');
export const CONTROL_ROLES = FIELD_ROLES.union(PRESSED_ROLES);
export const NAMED_BY_CONTENT = PRESSED_ROLES.union(wordSet('checkbox radio switch heading tooltip cell gridcell columnheader rowheader'));
export const CELL_ROLES = wordSet('cell gridcell columnheader rowheader');
export const TABLE_ROLES = wordSet('table grid treegrid');
/** These get a line even when they hold nothing. */
export const LEAF_ROLES = new Set([...CONTROL_ROLES, ...wordSet('listbox progressbar meter iframe canvas video audio')]);
/** These get a line when they hold something. Any other role also needs a name. */
export const CONTAINER_ROLES = new Set([...TABLE_ROLES, ...wordSet(`banner navigation main contentinfo complementary search heading
  dialog alertdialog alert status log timer tooltip menu menubar tablist tabpanel tree radiogroup toolbar`)]);

const ARIA_ROLES = new Set([...LEAF_ROLES, ...CONTAINER_ROLES, ...CELL_ROLES, ...wordSet(`application article blockquote caption code
  definition document feed figure form generic group image img list listitem marquee math none note paragraph presentation region
  row rowgroup scrollbar separator term`)]
  .filter((role) => !/^(date|inputtime|colorwell|disclosure|iframe|canvas|video|audio)/.test(role)));

/** Roles that Playwright gives to elements which the outline treats as plain text, or names otherwise. */
const UNLISTED_ROLES = new Map(Object.entries({
  paragraph: 'p', rowgroup: 'thead,tbody,tfoot', caption: 'caption', blockquote: 'blockquote', code: 'code', strong: 'strong',
  emphasis: 'em', time: 'time', term: 'dt,dfn', definition: 'dd', separator: 'hr', figure: 'figure', math: 'math',
  deletion: 'del', insertion: 'ins', subscript: 'sub', superscript: 'sup', mark: 'mark',
  textbox: 'input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week])',
}));
/** Every role that a caller may ask for. */
const KNOWN_ROLES = new Set([
  ...LEAF_ROLES, ...ARIA_ROLES, ...UNLISTED_ROLES.keys(), ...wordSet('comment directory sectionfooter sectionheader suggestion'),
]);

const ROLE_BY_TAG = new Map(Object.entries({
  article: 'article', audio: 'audio', button: 'button', canvas: 'canvas', details: 'group', dialog: 'dialog',
  embed: 'iframe', fieldset: 'group', figure: 'figure', form: 'form', frame: 'iframe', h1: 'heading', h2: 'heading', h3: 'heading',
  h4: 'heading', h5: 'heading', h6: 'heading', iframe: 'iframe', img: 'image', li: 'listitem', main: 'main', menu: 'list',
  meter: 'meter', nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option', output: 'status', progress: 'progressbar',
  search: 'search', section: 'region', svg: 'image', textarea: 'textbox', ul: 'list', video: 'video', tr: 'row', td: 'cell',
}));

const ROLE_BY_INPUT_TYPE = new Map(Object.entries({
  button: 'button', checkbox: 'checkbox', color: 'colorwell', date: 'date', 'datetime-local': 'datetime', file: 'button',
  image: 'button', month: 'datetime', number: 'spinbutton', radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox',
  submit: 'button', time: 'inputtime', week: 'datetime',
}));

/** Outside one of these containers, Chrome ignores the role. */
const REQUIRED_CONTEXT = new Map([['option', /\b(listbox|combobox|group|menu)\b/], ['treeitem', /\b(tree|group|treeitem)\b/]]);
const SECTIONING = 'article,aside,main,nav,section,[role=article],[role=complementary],[role=main],[role=navigation]';
const NATIVE_CONTROLS = 'a[href],button,input,select,textarea,summary';

/**
 * Returns el's role, or '' for a plain wrapper.
 * @param {Element} el
 */
export function roleOf(el) {
  const written = el.getAttribute('role');
  return (written && writtenRole(el, written)) ?? nativeRole(el);
}

/**
 * Returns a test for the role that a caller asks for. It refuses a misspelt one, which would pass for an absent element.
 * @param {string} asked
 * @returns {{role: string, has: (el: Element) => boolean}}
 */
export function askedRole(asked) {
  if (asked === 'clickable') throw new SyntaxError('only the outline has the role "clickable"; name the element by its text');
  if (!KNOWN_ROLES.has(asked) && !/^(doc|graphics)-/.test(asked)) {
    throw new SyntaxError(`${JSON.stringify(asked)} is no role; the nearest is "${nearestRole(asked.toLowerCase())}"`);
  }
  const role = asked === 'img' ? 'image' : asked;
  const unlisted = UNLISTED_ROLES.get(role);
  /** @param {Element} el */
  const hasUnlisted = (el) => (el.role ? el.role === role && !ARIA_ROLES.has(role) : !!unlisted && el.matches(unlisted));
  return { role, has: (el) => roleOf(el) === role || hasUnlisted(el) };
}

/**
 * Returns the role that shares the most pairs of letters with word, for their lengths.
 * @param {string} word
 */
function nearestRole(word) {
  const pairsIn = (/** @type {string} */ text) => new Set([...` ${text}`].map((letter, i) => letter + (text[i] ?? ' ')));
  const likeness = (/** @type {string} */ role) => pairsIn(role).intersection(pairsIn(word)).size / (role.length + word.length);
  return [...KNOWN_ROLES, 'clickable'].reduce((best, role) => (likeness(role) > likeness(best) ? role : best));
}

/**
 * @param {Element} el
 * @param {string} written
 */
function writtenRole(el, written) {
  const role = written.toLowerCase().split(/\s+/).find((word) => ARIA_ROLES.has(word));
  if (!role) return null;
  if (role === 'none' || role === 'presentation') return el.matches(NATIVE_CONTROLS) ? null : '';
  const context = REQUIRED_CONTEXT.get(role);
  if (context && !closest(parentOf(el), (up) => context.test(up.getAttribute('role') ?? ''))) return null;
  return role === 'img' ? 'image' : role;
}

/**
 * @param {Element} el
 * @param {string} tag
 * @returns {string}
 */
export function nativeRole(el, tag = el.localName) {
  switch (tag) {
    case 'div': case 'span': case 'p':
      return '';
    case 'a': case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = /** @type {HTMLInputElement} */ (el);
      const role = ROLE_BY_INPUT_TYPE.get(type) ?? 'textbox';
      return list && /textbox|searchbox|spinbutton/.test(role) ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (el);
      return size > 1 || (multiple && size !== 1) ? 'listbox' : 'combobox';
    }
    case 'object':
      return /** @type {HTMLObjectElement} */ (el).contentWindow ? 'iframe' : '';
    case 'summary':
      return el.parentElement?.localName === 'details' ? 'disclosuretriangle' : '';
    case 'header': case 'footer':
      if (closest(parentOf(el), (up) => up.matches(SECTIONING))) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'aside':
      if (el.matches('[aria-label],[aria-labelledby],[title]')) return 'complementary';
      return closest(parentOf(el), (up) => up.matches(SECTIONING) && !up.matches('main,[role=main]')) ? '' : 'complementary';
    case 'table':
      return holdsData(/** @type {HTMLTableElement} */ (el)) ? 'table' : '';
    case 'th':
      return /^row/.test(el.getAttribute('scope') ?? '') || el.nextElementSibling?.localName === 'td' ? 'rowheader' : 'columnheader';
    default:
      return ROLE_BY_TAG.get(tag) ?? '';
  }
}

/**
 * Tells a table of data from one that only lays a page out.
 * @param {HTMLTableElement} table
 */
function holdsData(table) {
  const cells = [...(table.rows[0]?.cells ?? [])];
  if (table.caption || table.tHead || cells.some((cell) => cell.localName === 'th')) return true;
  return (cells.length > 1 || table.rows[1]?.cells.length > 1) && !table.querySelector('table');
}

/**
 * Reports whether el is where a region of editable text begins.
 * @param {Element} el
 */
export function isEditingHost(el) {
  if (!(el instanceof HTMLElement) || !el.isContentEditable || el === document.documentElement) return false;
  return el === document.body || !el.parentElement?.isContentEditable;
}

/**
 * Reports whether el only carries the value of a control that the page draws, for a form to submit.
 * @param {Element} el
 */
export function isBackingField(el) {
  return el.matches(':is(input:not([type=checkbox],[type=radio],[type=file]),select,textarea)[aria-hidden=true][tabindex="-1"]');
}

/** @param {Element} el */
export function isControl(el) {
  return CONTROL_ROLES.has(roleOf(el)) || isEditingHost(el);
}
