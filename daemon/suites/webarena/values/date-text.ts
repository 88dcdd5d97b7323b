import type { Day } from './data-type.ts';

export const MONTHS: readonly string[] =
  'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const LONGEST = 200;

/** A number of the date, and what it must be if its spelling tells. */
interface Part {
  value: number;
  role?: keyof Day;
}

interface Found {
  parts: Part[];
  hasTime: boolean;
  hour?: number;
  weekday?: number;
}

/** Takes one piece of the text. False passes it on to the next form, and `refuse` ends the reading. */
type Take = (found: Found, groups: (string | undefined)[]) => boolean | 'refuse';

const word = (names: string): string => `(?:${names})(?![a-z])`;
const shortOrFull = (names: readonly string[]): string =>
  names
    .flatMap((name) => [name, name.slice(0, 3)])
    .join('|')
    .toLowerCase();
const MONTH = word(`${shortOrFull(MONTHS)}|sept`);
const PART = `(\\d+|${MONTH})`;
const HALF_DAY = word('am?|pm?');
const FILLER = `[ .,;/'-]|${word('at|on|and|ad|of|st|nd|rd|th|m|t')}`;

/** The spellings that python-dateutil knows, in the order in which they are tried at each place. */
const FORMS: [RegExp, Take][] = (
  [
    [`(\\d+):(\\d+)(?::(\\d+)(?:[.,]\\d+)?)?`, takeTime],
    ['(\\d\\d)(\\d\\d)?(?![\\d:hms]|\\.\\d)', (found, time) => isBareHour(found) && takeTime(found, time)],
    ['(\\d{4})(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d)?)?(?!\\d)', takePackedDate],
    ['(\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)', takeSixDigits],
    [`(\\d+) ?${word('h|hours?')}(\\d\\d?(?![\\da-z]))?`, takeTime],
    [`()(\\d+) ?${word('m|minutes?|s|seconds?')}`, takeTime],
    [`(\\d+)(?=(?:${FILLER})?${HALF_DAY})`, takeTime],
    [`${PART}([-/.])${PART}\\2${PART}`, takeJoined],
    [`${PART}([-/])${PART}\\2`, () => 'refuse'],
    [`\\d+\\.${PART}\\.(?![\\da-z])`, () => 'refuse'],
    [`${PART}([-/])${PART}`, takeJoined],
    [
      `(${MONTH}) of (\\d+)`,
      (found, [name, year]) => add(found, partOf(name), { ...partOf(year), role: 'year' }),
    ],
    [`${MONTH}[-/]`, () => 'refuse'],
    [`(${MONTH})`, (found, [name]) => add(found, partOf(name))],
    // A number with one point is a decimal, whose fraction is dropped.
    ['(?<![a-z]\\.+)(\\d+)\\.\\d+(?![.\\d])', (found, [digits]) => add(found, partOf(digits))],
    [`(\\d+)(?!\\d|${FILLER}|$)`, (found, [day]) => (Number(day) > 31 ? 'refuse' : add(found, partOf(day)))],
    ['(\\d+)', (found, [digits]) => add(found, partOf(digits))],
    [`(${word(shortOrFull(WEEKDAYS))})`, takeWeekday],
    [HALF_DAY, ({ hour }) => hour !== undefined && hour <= 12],
    // `utc` and `gmt` are known in capitals only, and the text has been lower-cased.
    [word('z'), ({ hour }) => hour !== undefined],
    ['[+-](?:\\d{4}|\\d\\d?(?::\\d+)?)(?!\\d)', ({ hour }) => hour !== undefined],
    ['-', ({ hour }) => hour === undefined || 'refuse'],
    [FILLER, () => true],
  ] satisfies [string, Take][]
).map(([source, take]) => [new RegExp(source, 'y'), take]);

/** Reads cleaned text as a date, month first. `defaults` supplies what the text leaves out. */
export function readDay(text: string, defaults: Day, thisYear: number): Day | undefined {
  const found = text.length <= LONGEST ? scan(text) : undefined;
  const given = found && assignRoles(found.parts);
  if (!found || !given) return undefined;
  if (found.parts.length === 0 && !found.hasTime && found.weekday === undefined) return undefined;

  const year = given.year === undefined ? defaults.year : near(given.year, thisYear);
  const month = given.month ?? defaults.month;
  const lastDay = dateOf(year, month + 1, 0).getUTCDate();
  const day = given.day ?? Math.min(defaults.day, lastDay);
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > lastDay) return undefined;
  if (given.day !== undefined || found.weekday === undefined) return { year, month, day };

  const next = dateOf(year, month, day + ((found.weekday - dateOf(year, month, day).getUTCDay() + 7) % 7));
  return { year: next.getUTCFullYear(), month: next.getUTCMonth() + 1, day: next.getUTCDate() };
}

function scan(text: string): Found | undefined {
  const found: Found = { parts: [], hasTime: false };
  for (let at = 0; at < text.length; ) {
    let taken: ReturnType<Take> = false;
    for (const [form, take] of FORMS) {
      form.lastIndex = at;
      const match = form.exec(text);
      taken = match ? take(found, match.slice(1)) : false;
      if (taken) {
        at = form.lastIndex;
        break;
      }
    }
    if (taken !== true) return undefined;
  }
  return found;
}

function partOf(text: string = ''): Part {
  const month = MONTHS.findIndex((name) => name.toLowerCase().startsWith(text));
  if (month !== -1) return { value: month + 1, role: 'month' };
  return { value: Number(text), role: Number(text) > 100 ? 'year' : undefined };
}

function add(found: Found, ...parts: Part[]): true {
  found.parts.push(...parts);
  return true;
}

function isBareHour({ parts, hour }: Found): boolean {
  return parts.length === 3 && hour === undefined;
}

function takeTime(found: Found, [hour, minute, second]: (string | undefined)[]): true | 'refuse' {
  found.hasTime = true;
  if (hour) found.hour = Number(hour);
  return (Number(hour) < 24 && Number(minute ?? 0) < 60 && Number(second ?? 0) < 60) || 'refuse';
}

function takePackedDate(found: Found, [year, month, day, ...time]: (string | undefined)[]): true | 'refuse' {
  add(found, { value: Number(year), role: 'year' }, partOf(month), partOf(day));
  return time[0] === undefined || takeTime(found, time);
}

function takeSixDigits(found: Found, pairs: (string | undefined)[]): true | 'refuse' {
  return found.parts.length === 0 ? add(found, ...pairs.map(partOf)) : takeTime(found, pairs);
}

function takeJoined(found: Found, [first, , ...others]: (string | undefined)[]): true {
  return add(found, ...[first, ...others].map(partOf));
}

function takeWeekday(found: Found, [name = '']: (string | undefined)[]): true {
  found.weekday = WEEKDAYS.findIndex((weekday) => weekday.toLowerCase().startsWith(name));
  return true;
}

function assignRoles(parts: Part[]): Partial<Day> | undefined {
  const told = parts.flatMap(({ role }) => role ?? []);
  if (parts.length > 3 || new Set(told).size < told.length) return undefined;
  const unnamed = (['year', 'month', 'day'] as const).find((role) => !told.includes(role));
  const isSettled = told.length === parts.length || told.length === 2;
  const roles = isSettled ? parts.map(({ role }) => role ?? unnamed) : guessOrder(parts);
  return Object.fromEntries(parts.map(({ value }, at) => [roles[at], value]));
}

function guessOrder(parts: Part[]): (keyof Day)[] {
  const [first = 0, second = 0] = parts.map(({ value }) => value);
  const named = parts.findIndex(({ role }) => role === 'month');
  const dayOrYear = (value: number): keyof Day => (value > 31 ? 'year' : 'day');
  if (parts.length === 1) return [dayOrYear(first)];
  if (parts.length === 2) {
    return named === 1 || first > 31 ? [dayOrYear(first), 'month'] : ['month', dayOrYear(second)];
  }
  if (named === 0) return second > 31 ? ['month', 'year', 'day'] : ['month', 'day', 'year'];
  if (named === 2) return second > 31 ? ['day', 'year', 'month'] : ['year', 'day', 'month'];
  if (first > 31) return ['year', 'month', 'day'];
  return named === 1 || first > 12 ? ['day', 'month', 'year'] : ['month', 'day', 'year'];
}

/** A two-digit year lands within 50 years of this one. */
function near(year: number, thisYear: number): number {
  if (year >= 100) return year;
  const earliest = thisYear - 50;
  return earliest + ((year - (earliest % 100) + 100) % 100);
}

function dateOf(year: number, month: number, day: number): Date {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date;
}
