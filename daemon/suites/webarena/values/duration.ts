import { readFloat } from '../python/text.ts';
import type { DataType } from './data-type.ts';

export const duration: DataType<number> = {
  name: 'duration',
  read: (value) => (typeof value === 'string' ? readSeconds(value) : undefined),
  equals: (expected, actual) =>
    Math.abs(expected - actual) <= Math.max(180, Math.max(expected, actual) * 0.1),
  show: inIso8601,
};

/** For a field that the reference compares as text: no spelling was agreed, so any plain one is read. */
export const plainDuration: DataType<number> = {
  ...duration,
  read(value) {
    if (typeof value !== 'string') return undefined;
    return readSeconds(
      value
        .replace(/\.$/, '')
        .replaceAll(' and ', ' ')
        .replace(/^\d+:\d\d$/, '$&:00'),
    );
  },
};

const DAY = 86_400;
/** Largest first, the order in which they must be written. */
const UNITS: [names: string, seconds: number][] = [
  ['ys?|yrs?\\.?|years?', 365 * DAY],
  ['mos?\\.?|mths?\\.?|months?', 30 * DAY],
  ['w|wks?|weeks?', 7 * DAY],
  ['d|dys?|days?', DAY],
  ['h|hrs?|hours?', 3600],
  ['m|mins?|minutes?', 60],
  ['s|secs?|seconds?', 1],
  ['ms|msecs?|millis|milliseconds?', 0.001],
];
const AMOUNTS = UNITS.map(
  ([names, seconds]) => `(?:([\\d.]+) ?(?:${names}) ?${seconds >= 60 ? '(?:[,/] ?)?' : ''})?`,
);
const CLOCK_SECONDS = ':(\\d\\d(?:\\.\\d+)?)';
/** Each spelling, with the seconds that each of its groups counts. */
const FORMS: [RegExp, number[]][] = [
  [new RegExp(`^${AMOUNTS.join('')}$`), UNITS.map(([, seconds]) => seconds)],
  [new RegExp(`^(\\d\\d?)?${CLOCK_SECONDS}$`), [60, 1]],
  [new RegExp(`^${AMOUNTS[2]}${AMOUNTS[3]}(\\d+):(\\d\\d)${CLOCK_SECONDS}$`), [7 * DAY, DAY, 3600, 60, 1]],
  [new RegExp(`^(\\d+):(\\d\\d):(\\d\\d)${CLOCK_SECONDS}$`), [DAY, 3600, 60, 1]],
];
const LONGEST = 200;

function readSeconds(written: string): number | undefined {
  if (written.length > LONGEST) return undefined;
  const text = written.replace(/(\d+):(\d+) ?hours?/g, '$1h$2m').replace(/^[+-] ?/, '');
  for (const [form, weights] of FORMS) {
    const amounts = form.exec(text)?.slice(1);
    if (!amounts?.some(Boolean)) continue;
    const seconds = weights.reduce(
      (sum, weight, at) => sum + weight * (readFloat(amounts[at] ?? '0') ?? NaN),
      0,
    );
    // Python's durations are whole microseconds, which also rounds off 1.1 * 3600.
    const rounded = Math.round(seconds * 1e6) / 1e6;
    if (Number.isFinite(rounded)) return written.startsWith('-') ? -rounded : rounded;
  }
  return undefined;
}

function inIso8601(signed: number): string {
  const seconds = Math.abs(signed);
  const part = (amount: number, unit: string): string => (amount ? `${amount}${unit}` : '');
  const days = part(Math.floor(seconds / DAY), 'D');
  const time =
    part(Math.floor((seconds % DAY) / 3600), 'H') +
    part(Math.floor((seconds % 3600) / 60), 'M') +
    part(Number((seconds % 60).toFixed(6)), 'S');
  return `${signed < 0 ? '-' : ''}P${days}${time || !days ? `T${time || '0S'}` : ''}`;
}
