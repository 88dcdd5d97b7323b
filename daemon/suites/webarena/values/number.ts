import { float, isEmpty, numberOf } from '../python/json.ts';
import { printed, readFloat } from '../python/text.ts';
import type { DataType } from './data-type.ts';

export const number: DataType<number> = {
  name: 'number',
  read(value, { rules }) {
    if (isEmpty(value)) return undefined;
    const text = printed(value);
    const inDigits = numberOf(value) ?? readFloat(text.replace(/[, ]/g, ''));
    if (inDigits !== undefined) return inDigits;
    const words = text.toLowerCase().split(/[\s-]+/);
    if (rules.has('hedging') && offersAChoice(words)) return undefined;
    const inWords = readWords(words.filter((word) => word === 'point' || WORDS.has(word)));
    const isNegative = rules.has('sign-lost') && (words.includes('minus') || words.includes('negative'));
    return inWords && isNegative ? -inWords : inWords;
  },
  equals: (expected, actual) => expected === actual,
  show: float,
};

const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety hundred';
const SCALES = { billion: 1e9, million: 1e6, thousand: 1e3 };
const WORDS = new Map<string, number>([
  ...UNITS.split(' ').map((word, index) => [word, index] as const),
  ...TENS.split(' ').map((word, index) => [word, 20 + 10 * index] as const),
  ...Object.entries(SCALES),
]);

/** "two or three", which the reference adds up, and "two or 3", of which it sees the word alone. */
function offersAChoice(words: string[]): boolean {
  const isNumber = (word: string = ''): boolean => WORDS.has(word) || /^\d/.test(word);
  return words.some(
    (word, at) => /^(?:or|to)$/.test(word) && isNumber(words[at - 1]) && isNumber(words[at + 1]),
  );
}

/** English number words, with word2number's arithmetic. */
function readWords(words: string[]): number | undefined {
  if (words.length === 0) return undefined;
  const point = words.indexOf('point');
  if (point !== words.lastIndexOf('point')) return undefined;
  const values = words.map((word) => WORDS.get(word) ?? 0);
  const whole = readWhole(point === -1 ? values : values.slice(0, point));
  const digits = point === -1 ? [] : values.slice(point + 1);
  const fraction = digits.every((digit) => digit < 10) ? Number(`0.${digits.join('')}`) : 0;
  return whole === undefined ? undefined : whole + fraction;
}

function readWhole(values: number[]): number | undefined {
  if (values.length === 1) return values[0];
  let total = 0;
  let rest = values;
  for (const scale of Object.values(SCALES)) {
    const at = rest.indexOf(scale);
    if (at === -1) continue;
    const group = rest.slice(0, at);
    rest = rest.slice(at + 1);
    if (at === 0 || rest.includes(scale) || group.some((value) => value >= 1000)) return undefined;
    total += readGroup(group) * scale;
  }
  return total + readGroup(rest);
}

function readGroup(group: number[]): number {
  const [a = 0, b = 0, c = 0, d = 0] = group;
  if (group.length === 2) return group.includes(100) ? a * b : a + b;
  return group.length === 3 || group.length === 4 ? a * b + c + d : a;
}
