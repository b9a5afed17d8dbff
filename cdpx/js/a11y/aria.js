// What WAI-ARIA 1.2 allows, requires and forbids.
import { nativeRole, wordSet } from '../world/element/roles.js';

/**
 * Turns {'a b': 'x y'} into a map from each of a and b to the set of x and y.
 * @param {Record<string, string>} rows
 */
function tableOf(rows) {
  return new Map(Object.entries(rows).flatMap(([keys, words]) => [...wordSet(keys)].map((key) => [key, wordSet(words)])));
}

const MENU_ITEMS = 'menuitem menuitemcheckbox menuitemradio';
const HEADERS = 'columnheader rowheader';
const CELLS = `cell gridcell ${HEADERS}`;
const GRIDS = 'grid table treegrid';
const RANGES = 'meter progressbar scrollbar separator slider spinbutton';

export const WIDGETS = wordSet(`button checkbox combobox link listbox ${MENU_ITEMS} option progressbar radio scrollbar searchbox
  slider spinbutton switch tab textbox treeitem`);
export const UNNAMEABLE = wordSet('caption code deletion emphasis insertion mark none paragraph strong subscript suggestion superscript');
const DEFINED_ROLES = new Set([...WIDGETS, ...UNNAMEABLE, ...wordSet(`${CELLS} ${GRIDS} ${RANGES} alert alertdialog application
  article banner blockquote comment complementary contentinfo definition dialog directory document feed figure form generic group
  heading image img list listitem log main marquee math menu menubar navigation note presentation radiogroup region row rowgroup
  search sectionfooter sectionheader status tablist tabpanel term text time timer toolbar tooltip tree`)]);

/** A screen reader flattens what is inside these to text. */
export const FLATTENING = wordSet(`button checkbox img math menuitemcheckbox menuitemradio meter option progressbar radio scrollbar
  separator slider switch tab`);

export const GLOBAL_ATTRIBUTES = wordSet(`actions atomic braillelabel brailleroledescription busy controls current describedby description
  details disabled dropeffect errormessage flowto grabbed haspopup hidden invalid keyshortcuts label labelledby live owns relevant
  roledescription`);

/** The roles that take each other attribute. */
export const ROLES_TAKING = tableOf({
  activedescendant: `application combobox grid group listbox menu menubar radiogroup row searchbox spinbutton tablist textbox toolbar
    tree treegrid`,
  autocomplete: 'combobox searchbox textbox',
  checked: 'checkbox menuitemcheckbox menuitemradio option radio switch treeitem',
  'colcount rowcount': GRIDS,
  'colindex rowindex colindextext rowindextext': `${CELLS} row`,
  'colspan rowspan': CELLS,
  level: 'comment grid heading listitem row tablist treegrid treeitem',
  modal: 'alertdialog dialog',
  'multiline placeholder': 'searchbox textbox',
  multiselectable: 'grid listbox tablist tree treegrid',
  orientation: 'combobox listbox menu menubar radiogroup scrollbar separator slider tablist toolbar tree treegrid',
  'posinset setsize': `article comment listitem ${MENU_ITEMS} option radio row tab treeitem`,
  pressed: 'button',
  readonly: `checkbox combobox grid gridcell ${HEADERS} listbox menuitemcheckbox menuitemradio radiogroup searchbox slider spinbutton
    switch textbox treegrid`,
  required: `checkbox combobox gridcell ${HEADERS} listbox radio radiogroup searchbox slider spinbutton switch textbox tree treegrid`,
  selected: `gridcell ${HEADERS} option row tab treeitem`,
  sort: HEADERS,
  'valuemax valuemin valuenow valuetext': RANGES,
  // ARIA 1.1 allowed it on every kind of section, and screen readers still say it there.
  expanded: [...DEFINED_ROLES.difference(UNNAMEABLE).difference(wordSet(`generic meter option radio scrollbar searchbox separator slider
    spinbutton textbox`))].join(' '),
});

export const ALLOWED_VALUES = tableOf({
  'atomic busy disabled modal multiline multiselectable readonly required': 'true false',
  'expanded grabbed hidden selected': 'true false undefined',
  'checked pressed': 'true false mixed undefined',
  autocomplete: 'inline list both none',
  haspopup: 'true false menu listbox tree grid dialog',
  invalid: 'true false grammar spelling',
  live: 'assertive off polite',
  orientation: 'horizontal vertical undefined',
  sort: 'ascending descending none other',
});
export const WHOLE_NUMBERS = wordSet('colcount colindex colspan level posinset rowcount rowindex rowspan setsize');
export const NUMBERS = wordSet('valuemax valuemin valuenow');
export const POINTERS = wordSet('activedescendant controls details flowto owns');

export const NEEDED_ATTRIBUTE = new Map(Object.entries({
  checkbox: 'checked', menuitemcheckbox: 'checked', menuitemradio: 'checked', radio: 'checked', switch: 'checked',
  combobox: 'expanded', heading: 'level', meter: 'valuenow', scrollbar: 'valuenow', slider: 'valuenow',
}));

export const NEEDED_CHILDREN = tableOf({
  feed: 'article', list: 'listitem', listbox: 'option group', 'menu menubar': `${MENU_ITEMS} group menu separator`, row: CELLS,
  rowgroup: 'row', [GRIDS]: 'row rowgroup', tablist: 'tab', tree: 'treeitem group',
});

export const NEEDED_PARENT = tableOf({
  [CELLS]: 'row', listitem: 'list', [MENU_ITEMS]: 'menu menubar group', option: 'listbox group', row: `${GRIDS} rowgroup`,
  rowgroup: GRIDS, tab: 'tablist', treeitem: 'tree group treeitem',
});

/** ARIA's word for a role that Chrome calls otherwise, and for a tag to which the outline gives none. */
const ARIA_WORDS = new Map(Object.entries({
  image: 'img', presentation: 'none', date: 'textbox', datetime: 'textbox', inputtime: 'textbox',
  colorwell: 'textbox', iframe: '', canvas: '', video: '', audio: '',
}));
const ROLES_OF_TAGS = new Map(Object.entries({
  table: 'table', thead: 'rowgroup', tbody: 'rowgroup', tfoot: 'rowgroup', hr: 'separator', dt: 'term', dfn: 'term', dd: 'definition',
  datalist: 'listbox', math: 'math', summary: 'button', svg: '',
}));

/**
 * Returns the first word of el's role attribute that is a role, or ''.
 * @param {Element} el
 */
export function declaredRole(el) {
  const words = el.getAttribute('role')?.toLowerCase().split(/\s+/) ?? [];
  const role = words.find((word) => DEFINED_ROLES.has(word) || /^(doc|graphics)-/.test(word)) ?? '';
  return ARIA_WORDS.get(role) ?? role;
}

/**
 * Returns the role that el has without a role attribute, or ''.
 * @param {Element} el
 */
export function impliedRole(el) {
  if (el.matches('img[alt=""]')) return 'none';
  if (el.matches('input[type=file]')) return 'textbox';
  if (el.matches('form,section') && !el.matches('[aria-label],[aria-labelledby],[title]')) return '';
  const role = ROLES_OF_TAGS.get(el.localName) ?? nativeRole(el);
  if (role === 'cell' && el.closest('table')?.matches('[role=grid],[role=treegrid]')) return 'gridcell';
  return ARIA_WORDS.get(role) ?? role;
}
