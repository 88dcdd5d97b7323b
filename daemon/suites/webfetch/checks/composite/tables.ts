import { filledLines } from '../../answer/html-text.ts';
import { withoutMarker } from '../../answer/markdown-lines.ts';
import { linksInLabel } from '../../answer/markdown-links.ts';
import { renderLine } from '../../answer/markdown-render.ts';
import { pipeTables } from '../../answer/pipe-tables.ts';
import type { Field, GroupOf } from '../../task/composite.ts';
import type { LinkRecords } from '../links/link-records.ts';
import { labelText } from '../links/markdown-candidates.ts';
import type { Fields } from '../records.ts';
import { compositeKey, fitsField } from './field-values.ts';

type TableGroup = GroupOf<'table' | 'linked_table'>;

/** How many distinct valid rows the section's pipe and tab tables hold. */
export function countTableRows(section: string, group: GroupOf<'table'>): number {
  const lines = section.split('\n');
  const tables = [
    ...pipeTables(lines).map(({ header, rows }) => [header, ...rows]),
    ...tabTables(lines, group),
  ];
  const rows = tables.flatMap((table) => validRows(table, group) ?? []);
  return new Set(rows.map((row) => compositeKey(renderLine(row[group.identity_column] ?? '')))).size;
}

/** How many distinct links the link column of the first fitting table holds, in valid rows. */
export function countLinkedRows(section: string, group: GroupOf<'linked_table'>, links: LinkRecords): number {
  const tables = pipeTables(section.split('\n')).map(({ header, rows }) =>
    validRows([header, ...rows], group),
  );
  const rows = tables.find(Boolean) ?? stackedRows(section, group);
  const identities = rows.flatMap((row) => {
    const labelled = linksInLabel(row[group.link_column] ?? '').filter(
      (link) => !link.isImage && labelText(link),
    );
    const entries = labelled.flatMap(({ url }) => links.identityAt(url) ?? []);
    return entries.length === 1 ? entries : [];
  });
  return new Set(identities).size;
}

function isNamed(cell: string, names: string[]): boolean {
  return names.map(compositeKey).includes(compositeKey(renderLine(cell)));
}

function namesOf({ id, aliases }: Field): string[] {
  return aliases.length > 0 ? aliases : [id];
}

/** The rows whose required cells all fit, as written. Undefined if the header is not the group's. */
function validRows([header = [], ...rows]: string[][], group: TableGroup): Fields[] | undefined {
  const placesOf = (names: string[]): number[] =>
    [...header.keys()].filter((index) => isNamed(header[index] ?? '', names));
  const readers = group.required_columns.map((column) => {
    const direct = placesOf(namesOf(column)).map((index) => (row: string[]) => row[index]);
    const combined = group.combined_columns
      .filter(({ pattern }) => pattern.hasGroup(column.id))
      .flatMap(({ aliases, pattern }) =>
        placesOf(aliases).map(
          (index) => (row: string[]) => pattern.search(renderLine(row[index] ?? ''))?.named[column.id],
        ),
      );
    return { column, options: direct.length > 0 ? direct : combined };
  });
  if (readers.some(({ options }) => options.length !== 1)) return undefined;
  return rows
    .map(
      (row): Fields =>
        Object.fromEntries(readers.map(({ column, options: [read] }) => [column.id, read?.(row) ?? ''])),
    )
    .filter((row) =>
      group.required_columns.every((column) => fitsField(column, renderLine(row[column.id] ?? ''), 'cell')),
    );
}

function tabTables(lines: string[], group: TableGroup): string[][][] {
  const tables: string[][][] = [];
  let open: string[][] | undefined;
  for (const line of lines) {
    const cells = line.split('\t').map((cell) => cell.trim());
    if (cells.length < 2) {
      if (line.trim()) open = undefined;
    } else if (validRows([cells], group)) {
      open = [cells];
      tables.push(open);
    } else {
      open?.push(cells);
    }
  }
  return tables;
}

/** A table that lost its grid: the headers on lines of their own, then one link a line for each column. */
function stackedRows(section: string, group: TableGroup): Fields[] {
  const lines = filledLines(section).map(withoutMarker);
  const columns = group.required_columns;
  const width = columns.length;
  const first = lines.findIndex((_, at) =>
    columns.every((column, index) => isNamed(lines[at + index] ?? '', namesOf(column))),
  );
  if (first < 0) return [];
  const isOneLink = (line: string): boolean =>
    linksInLabel(line).some(({ start, end }) => end - start === line.length);
  const table = [lines.slice(first, first + width)];
  for (
    let at = first + width;
    at + width <= lines.length && lines.slice(at, at + width).every(isOneLink);
    at += width
  ) {
    table.push(lines.slice(at, at + width));
  }
  return validRows(table, group) ?? [];
}
