// The locators of flows that Playwright has no single call for. scope is a page, a frame or a locator.

const ROWS = 'tr, li, article, [role=row], [role=listitem], [role=article]';
/** A box beside another of its class, with words that are not a control's. */
const CARDS = `xpath=//*[@class != ''][@class = preceding-sibling::*/@class or @class = following-sibling::*/@class]
  [.//text()[normalize-space()][not(ancestor::a | ancestor::button | ancestor::label | ancestor::select | ancestor::*[@role = 'button'])]]`;
const exact = { exact: true };

/** A field by its label. To getByLabel, a label around a list or a text area also holds that field's own text. */
export function labelled(scope, name) {
  return ['combobox', 'listbox', 'textbox'].reduce((all, role) => all.or(scope.getByRole(role, { name, ...exact })), scope.getByLabel(name, exact));
}

/** An element of any role, by the label, title or alternative text that names it. */
export function named(scope, name) {
  return scope.getByLabel(name, exact).or(scope.getByTitle(name, exact)).or(scope.getByAltText(name, exact));
}

/** Like named, but its own text counts too. */
export function showing(scope, name) {
  return scope.getByText(name, exact).or(named(scope, name));
}

/** An iframe element, by its name if it has one. */
export function iframe(scope, name) {
  const frames = scope.locator('iframe, frame').filter({ visible: true });
  return name ? frames.and(named(scope, name)) : frames;
}

/** What find gives in the row, list item or card that shows text. */
export function inRow(scope, text, find) {
  const page = scope.locator('*').page();
  const around = (within) => within.locator(':not(html, body, main)').filter({ has: showing(page, text) }).filter({ has: find(page) });
  // A box around other rows is no row, even if the text is somewhere in it.
  const rows = page.locator(ROWS).or(page.locator(CARDS)).filter({ has: find(page) });
  return find(around(scope).filter({ hasNot: around(page) }).filter({ hasNot: rows }));
}
