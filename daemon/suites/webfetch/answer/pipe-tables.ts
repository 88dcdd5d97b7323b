export interface PipeTable {
  header: string[];
  rows: string[][];
  /** The index of its header line, and of the line after its last row. */
  firstLine: number;
  endLine: number;
}

/** A table is a line with a pipe, a divider of `---` cells, and the pipe lines that follow. */
export function pipeTables(lines: string[]): PipeTable[] {
  const tables: PipeTable[] = [];
  for (let index = 0; index < lines.length - 1; index++) {
    const header = lines[index] ?? '';
    if (!header.includes('|') || !isDivider(lines[index + 1] ?? '')) continue;
    let endLine = index + 2;
    while (lines[endLine]?.includes('|') && !isDivider(lines[endLine + 1] ?? '')) endLine++;
    tables.push({
      header: cellsOf(header),
      rows: lines.slice(index + 2, endLine).map(cellsOf),
      firstLine: index,
      endLine,
    });
    index = endLine - 1;
  }
  return tables;
}

function isDivider(line: string): boolean {
  return (
    line.includes('|') && line.includes('---') && cellsOf(line).every((cell) => /^:?-{3,}:?$/.test(cell))
  );
}

/** The cells as they are written: an escaped pipe is still escaped. */
export function cellsOf(line: string): string[] {
  const row = line.trim();
  const cells: string[] = [];
  let start = 0;
  for (const match of row.matchAll(/\\.|\|/g)) {
    if (match[0] !== '|') continue;
    if (match.index > 0) cells.push(row.slice(start, match.index).trim());
    start = match.index + 1;
  }
  return start < row.length ? [...cells, row.slice(start).trim()] : cells;
}
