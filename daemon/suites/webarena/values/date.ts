import { isEmpty, numberOf } from '../python/json.ts';
import { printed } from '../python/text.ts';
import { exactType } from './data-type.ts';
import { MONTHS, readDay } from './date-text.ts';

export const date = exactType('date', (value, { today }) => {
  if (typeof value !== 'string') return undefined;
  const found = readDay(value.replace(/,(?! )/g, ', '), today, today.year);
  const padded = (part: number, width: number): string => String(part).padStart(width, '0');
  return found && `${padded(found.year, 4)}-${padded(found.month, 2)}-${padded(found.day, 2)}`;
});

export const month = exactType('month', (value, { today }) => {
  if (isEmpty(value)) return undefined;
  const text = printed(value);
  const number = numberOf(value) ?? (/^[+-]?\d+$/.test(text) ? Number(text) : undefined);
  return MONTHS[(number ?? readDay(text, { year: 2000, month: 1, day: 1 }, today.year)?.month ?? 0) - 1];
});
