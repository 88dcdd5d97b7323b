import { isRealDate } from '../answer/dates.ts';
import { hasLetter, keyOf } from '../python/strings.ts';
import type { Column } from '../task/contract.ts';
import { AMOUNT } from './cards/values.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DOLLARS = new RegExp(`^\\$\\s?${AMOUNT}$`);

export function fitsColumn(column: Column, cell: string): boolean {
  if (cell === '') return column.allow_empty === true;
  if (column.pattern && !column.pattern.fullMatch(cell)) return false;
  const { minimum = -Infinity, maximum = Infinity } = column;
  switch (column.type) {
    case 'text':
      return hasLetter(cell) && !/^(?:null|undefined|unknown|n\/a)$/i.test(cell);
    case 'token':
      return true;
    case 'integer':
    case 'number': {
      const shape = column.type === 'integer' ? /^-?\d+$/ : /^-?\d+(?:\.\d+)?$/;
      return shape.test(cell) && Number(cell) >= minimum && Number(cell) <= maximum;
    }
    case 'currency_usd':
      return DOLLARS.test(cell);
    case 'date_dmy': {
      const [day = 0, month = 0, year = 0] = cell.split('/').map(Number);
      return /^\d\d\/\d\d\/\d{4}$/.test(cell) && isRealDate(year, month, day);
    }
    case 'date_ordinal_en':
      return isOrdinalDate(cell.toLowerCase());
  }
}

function isOrdinalDate(cell: string): boolean {
  const [, digits, suffix, month = '', year = ''] =
    /^(\d\d?)([a-z]{2})\s+([a-z]{3})\s+(\d\d|\d{4})$/.exec(cell) ?? [];
  const day = Number(digits);
  const expected = (day < 11 || day > 13 ? ['th', 'st', 'nd', 'rd'][day % 10] : undefined) ?? 'th';
  return suffix === expected && isRealDate(Number(year.padStart(4, '20')), MONTHS.indexOf(month) + 1, day);
}

/** The form in which two cells of a column are compared. */
export function cellKey(column: Column, cell: string = ''): string {
  if (column.type === 'currency_usd' && DOLLARS.test(cell))
    return String(Number(cell.replace(/[$,\s]/g, '')));
  return column.compact_whitespace ? keyOf(cell).replaceAll(' ', '') : keyOf(cell);
}
