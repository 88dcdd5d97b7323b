import { find, headingLevel, isTag, type Tag } from '../page/tree.ts';
import { type Block, type Line, shownText } from './blocks.ts';

type Table = Extract<Block, { kind: 'table' }>;

const WIDEST_SPAN = 50;
const WIDEST_TABLE = 200;
/** A longer cell in a table without headers holds a part of the page, not a value. */
const LONGEST_VALUE = 500;

export function isTable({ name, attrs }: Tag): boolean {
  return name === 'table'
    ? !/presentation|none/.test(attrs.role ?? '')
    : /^(table|grid|treegrid)$/.test(attrs.role ?? '');
}

/** Reads an HTML or ARIA table. Gives nothing for one that only lays out a page or a list of links. */
export function readTable(table: Tag, readCell: (cell: Tag) => Line): Table | undefined {
  if (find(table, (tag) => isTable(tag) || tag.name === 'pre' || headingLevel(tag) === 1)) return undefined;
  const rowTags = outermost(table, (tag) => tag.name === 'tr' || tag.attrs.role === 'row');
  const cells = rowTags.map((row) => outermost(row, isCell)).filter((row) => row.length > 0);
  const width = cells.reduce((most, row) => Math.max(most, row.length), 0);
  if (width < 2 || width > WIDEST_TABLE) return undefined;
  const headerRows = cells.findIndex((row) => !isHeaderRow(row));
  const depth = headerRows < 0 ? 1 : headerRows;
  const grid = layOut(cells, depth, readCell);
  const rows = grid.slice(depth).filter((row) => row.some((cell) => cell.length > 0));
  if (depth > 0) return { kind: 'table', header: joinHeaders(grid.slice(0, depth)), rows };
  return looksLikeLayout(rows) ? undefined : { kind: 'table', rows };
}

/** Data grids keep their header in one table and their scrolling rows in the next. */
export function joinSplitTable(before: Block | undefined, table: Table): boolean {
  if (before?.kind !== 'table' || !before.header || before.rows.length > 0 || table.header) return false;
  before.rows = table.rows;
  return true;
}

function isCell({ name, attrs }: Tag): boolean {
  return name === 'td' || name === 'th' || /cell$|header$/.test(attrs.role ?? '');
}

function isHeaderRow(row: Tag[]): boolean {
  const isHeader = (cell: Tag): boolean =>
    cell.name === 'th' || cell.attrs.role === 'columnheader' || cell.parent?.parent?.name === 'thead';
  return row.some(isHeader) && row.every((cell) => isHeader(cell) || cell.children.length === 0);
}

function outermost(root: Tag, test: (tag: Tag) => boolean): Tag[] {
  return root.children.filter(isTag).flatMap((tag) => (test(tag) ? [tag] : outermost(tag, test)));
}

/** A cell that spans rows is repeated in each, so that every row is a whole record. */
function layOut(cells: Tag[][], headerRows: number, readCell: (cell: Tag) => Line): Line[][] {
  const grid: Line[][] = cells.map(() => []);
  const span = (value: string | undefined): number => Math.min(WIDEST_SPAN, Math.max(1, Number(value) || 1));
  for (const [y, row] of cells.entries()) {
    let x = 0;
    for (const cell of row) {
      while (grid[y]?.[x]) x++;
      const line = readCell(cell);
      const width = Math.max(1, Math.min(span(cell.attrs.colspan), WIDEST_TABLE - x));
      for (const covered of grid.slice(y, y + span(cell.attrs.rowspan))) {
        for (let dx = 0; dx < width; dx++) covered[x + dx] = dx === 0 || y < headerRows - 1 ? line : [];
      }
    }
  }
  return grid.map((row) => Array.from(row, (cell) => cell ?? []));
}

/** Stacked headers become one: "2024" over "Sales" gives "2024 Sales". */
function joinHeaders(rows: Line[][]): Line[] {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return Array.from({ length: width }, (_, x) =>
    [...new Set(rows.map((row) => row[x] ?? []))].flatMap((cell) => [...cell, { text: ' ' }]),
  );
}

function looksLikeLayout(rows: Line[][]): boolean {
  const lengths = rows.flat().map((cell) => shownText(cell).length);
  const linked = shownText(rows.flat(2).filter((run) => run.anchor)).length;
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return rows.length === 0 || linked > total / 2 || lengths.some((length) => length > LONGEST_VALUE);
}
