// What a person could get from a page, and its reading lacks.
import { skipsLines } from '../world/element/editors.js';
import { embeddedPDF } from '../world/read/embeds.js';
import { virtualRows } from '../world/element/scrollers.js';
import { shareOfRows } from '../world/element/states.js';
import { loadsMoreOnScrolling } from './lazy.js';

const MOST_NAMED = 5;
const LONGEST_LABEL = 40;
const OPEN_AND_SCROLL = 'Open the page with browser_goto, and call browser_scroll_by.';

/**
 * Mirrors fault.Omission.
 * @param {import('../world/read/walk.js').Reading} reading
 */
export function omissionsFrom({ scrollers, emptyTabs }) {
  /** @type {(selector: string) => Element[]} */
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((el) => el.checkVisibility());
  const grids = shown('[aria-rowcount]').map((grid) => shareOfRows(grid.querySelectorAll('tr,[role=row]'), grid.ariaRowCount));
  const rows = [...grids, ...scrollers.map(virtualRows)].find(Boolean);
  const tabs = emptyTabs.slice(0, MOST_NAMED).map((label) => JSON.stringify(label.slice(0, LONGEST_LABEL))).join(', ');
  const file = shown('embed,object').map(embeddedPDF).find(Boolean);
  /** @type {[unknown, string, string][]} */
  const cases = [
    [rows, `rows of a list that draws only those in view (${rows} were drawn)`,
      'Open the page with browser_goto, and call browser_extract.'],
    [shown('[contenteditable][role=textbox]').some(skipsLines), 'lines of an editor that draws only those in view', OPEN_AND_SCROLL],
    [loadsMoreOnScrolling(), 'more that the page loads as it is scrolled', OPEN_AND_SCROLL],
    [tabs, `tabs that are filled only when chosen: ${tabs}`, 'Open the page with browser_goto, and click each.'],
    [file, 'a PDF that is shown within the page', `Fetch ${file}`],
  ];
  return cases.filter(([holds]) => holds).map(([, what, next]) => ({ what: what.toWellFormed(), next }));
}
