import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../../errors.ts';

/** A record of a prompts file, under the field names that it was written with. */
export interface WrittenRow {
  /** Such as `row 3`. */
  place: string;
  fields: [name: string, value: unknown][];
}

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_TITLE_ROWS = 50;

/** Reads a table as spreadsheets save it. Its header is the first line that `isHeader` accepts, with any delimiter. */
export function readSheet(
  text: string,
  file: string,
  isHeader: (cells: string[]) => boolean,
): WrittenRow[] | undefined {
  const lines = text.split(/\r\n?|\n/);
  for (const [skipped, line] of lines.slice(0, MOST_TITLE_ROWS).entries()) {
    const delimiter = DELIMITERS.find((one) => isHeader(line.split(one)));
    if (!delimiter) continue;
    const [header = [], ...rows] = parseRows(lines.slice(skipped).join('\n'), delimiter, file, skipped);
    const width = header.findLastIndex((name) => name.trim() !== '') + 1;
    return rows.flatMap((cells, index): WrittenRow[] => {
      const place = `row ${skipped + index + 2}`;
      if (cells.every((cell) => cell.trim() === '') || isHeader(cells)) return [];
      if (cells.slice(width).some((cell) => cell.trim() !== '')) {
        throw new InputError(
          `${file}: ${place}: has more cells than the header; put a prompt that holds ${JSON.stringify(delimiter)} in double quotes`,
        );
      }
      return [{ place, fields: header.map((name, column) => [name, cells[column]?.trim() ?? '']) }];
    });
  }
  return undefined;
}

function parseRows(text: string, delimiter: string, file: string, skipped: number): string[][] {
  try {
    return parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === 'CSV_QUOTE_NOT_CLOSED'
        ? 'a double quote opens a cell and never closes it'
        : error.message;
    throw new InputError(`${file}: row ${skipped + Number(error.records) + 1}: ${cause}`);
  }
}
