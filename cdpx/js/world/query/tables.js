// Tables, native or ARIA, as records keyed by their headers.
import { isVisible } from '../element/visibility.js';

const RECORD_TABLE = 'table,[role=table],[role=grid],[role=treegrid]';
const RECORD_ROW = 'tr,[role=row]';
const RECORD_CELL = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
const MOST_RECORD_COLUMNS = 1000;

/**
 * Reads tables, some of their rows, or a box around one table. Returns null for anything else.
 * @param {Element[]} matches
 * @param {(cell: Element) => string} textOf
 */
export function tableRecords(matches, textOf) {
  if (matches.every((el) => el.matches(RECORD_ROW) && el.closest(RECORD_TABLE))) {
    const wanted = new Set(matches);
    const tables = new Set(matches.flatMap((row) => row.closest(RECORD_TABLE) ?? []));
    return [...tables].flatMap((table) => recordsOfTable(table, textOf)).filter(({ parts }) => parts.some((part) => wanted.has(part)));
  }
  const tables = matches.flatMap((el) => el.closest(RECORD_TABLE) === el || el.matches('tbody')
    ? el.closest(RECORD_TABLE) ?? []
    : (matches.length === 1 && el.querySelector(RECORD_TABLE)) || []);
  return tables.length === matches.length ? [...new Set(tables)].flatMap((table) => recordsOfTable(table, textOf)) : null;
}

/**
 * Mirrors scrape.extent. Returns null unless the records are rows.
 * @param {Element[]} records
 */
export function tableExtent(records) {
  const table = records[0].matches(RECORD_ROW) && records[0].closest(RECORD_TABLE);
  if (!table) return null;
  const [rowCount, columnCount] = ['aria-rowcount', 'aria-colcount'].map((name) => ariaNumber(table, name));
  if (!rowCount && !columnCount) return {};
  const rows = rowsInParts([...table.querySelectorAll(RECORD_ROW)].filter((row) => row.closest(RECORD_TABLE) === table));
  const width = spannedGrid(rows).reduce((most, cells) => Math.max(most, cells.length), 0);
  const otherRows = rows.length - rowsInParts(records).length; // such as headers, which the count includes
  return { declared: rowCount - otherRows, undrawnColumns: columnCount - width };
}

/**
 * Returns 0 for an attribute that is absent, or says that the number is unknown.
 * @param {Element} el
 * @param {string} name
 */
function ariaNumber(el, name) {
  const number = Number.parseInt(el.getAttribute(name) ?? '', 10);
  return number > 0 && number < 2 ** 31 ? number : 0;
}

/**
 * A grid with pinned columns draws each row in several parts, and one that recycles its rows has them in any order.
 * @param {Element[]} rows
 * @returns {Element[][]}
 */
function rowsInParts(rows) {
  const byIndex = Map.groupBy(rows, (row) => ariaNumber(row, 'aria-rowindex'));
  const sideBySide = (/** @type {Element[]} */ parts) => new Set(parts.map((part) => part.parentElement)).size === parts.length
    && parts.every((part) => Math.abs(part.getBoundingClientRect().top - parts[0].getBoundingClientRect().top) < 2);
  if (byIndex.has(0) || ![...byIndex.values()].every(sideBySide)) return rows.map((row) => [row]);
  return [...byIndex].sort(([a], [b]) => a - b).map(([, parts]) => parts);
}

/**
 * @param {Element} table
 * @param {(cell: Element) => string} textOf
 */
function recordsOfTable(table, textOf) {
  const inParts = rowsInParts([...table.querySelectorAll(RECORD_ROW)]
    .filter((row) => row.closest(RECORD_TABLE) === table && !row.closest('tfoot') && isVisible(row)));
  const rows = inParts.map(([first]) => first);
  const grid = spannedGrid(inParts);
  const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
  /** @param {number} y */
  const isBanner = (y) => width > 1 && grid[y].length === width && new Set(grid[y]).size === 1;
  /** @param {number} y */
  const isHeader = (y) => rows[y].parentElement?.localName === 'thead'
    || grid[y].every((cell) => !cell || cell.matches('th:not([scope=row]),[role=columnheader]') || !textOf(cell));
  let bodyStart = 0;
  while (bodyStart < rows.length && (isHeader(bodyStart) || (bodyStart === 0 && isBanner(0)))) bodyStart++;
  const names = columnNames(grid.slice(0, bodyStart).filter((_, y) => !isBanner(y) || bodyStart === 1 && isHeader(y)), width, textOf);
  const headerTexts = new Set(rows.slice(0, bodyStart).map(textOf));
  // A lone row across the table says "Loading" or "No results"; long tables repeat their header.
  return rows.flatMap((el, y) => {
    if (y < bodyStart || (isBanner(y) && rows.length === bodyStart + 1) || (isHeader(y) && headerTexts.has(textOf(el)))) return [];
    return { el, parts: inParts[y], cells: names.map((name, x) => ({ name, text: grid[y][x] ? textOf(grid[y][x]) : null })) };
  });
}

/**
 * Lays out cells so that one with a span stands in every place that it covers.
 * @param {Element[][]} rows each in its parts
 */
function spannedGrid(rows) {
  const grid = rows.map(() => /** @type {Element[]} */ ([]));
  rows.forEach((parts, y) => {
    let x = 0;
    for (const cell of parts.flatMap(cellsOfRow)) {
      x = (ariaNumber(cell, 'aria-colindex') || x + 1) - 1;
      while (grid[y][x]) x++;
      const [across, down] = cell instanceof HTMLTableCellElement
        ? [cell.colSpan, cell.rowSpan || rows.length]
        : ['aria-colspan', 'aria-rowspan'].map((name) => Math.max(Number(cell.getAttribute(name)) || 1, 1));
      const end = Math.min(x + across, MOST_RECORD_COLUMNS);
      for (let below = y; below < y + down && rows[below]?.[0].parentElement === parts[0].parentElement; below++) {
        for (let at = x; at < end; at++) grid[below][at] = cell;
      }
      x = end;
    }
  });
  // A column in which no cell starts is only the overhang of a span such as colspan=100.
  const used = grid.reduce((most, cells) => Math.max(most, cells.findLastIndex((cell, x) => cell !== cells[x - 1]) + 1), 0);
  const drawn = [...Array(used).keys()].filter((x) => grid.some((cells) => cells[x]));
  if (drawn.length === used) return grid.map((cells) => cells.slice(0, used));
  return grid.map((cells) => drawn.map((x) => cells[x]));
}

/** @param {Element} row */
function cellsOfRow(row) {
  return [...row.querySelectorAll(RECORD_CELL)]
    .filter((cell) => cell.closest(RECORD_ROW) === row && getComputedStyle(cell).display !== 'none');
}

/**
 * Joins stacked headers, as in "Price / Net", and numbers blank and repeated ones.
 * @param {Element[][]} headers
 * @param {number} width
 * @param {(cell: Element) => string} textOf
 */
function columnNames(headers, width, textOf) {
  const taken = new Set();
  return Array.from({ length: width }, (_, x) => {
    const stacked = [...new Set(headers.map((cells) => cells[x]))];
    const stem = stacked.map((cell) => cell && textOf(cell)).filter(Boolean).join(' / ') || `column ${x + 1}`;
    let name = stem;
    for (let n = 2; taken.has(name); n++) name = `${stem} ${n}`;
    taken.add(name);
    return name;
  });
}
