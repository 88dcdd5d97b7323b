import { printFloat } from '../python/json.ts';
import type { DataType } from './data-type.ts';
import { isWithin } from './tolerance.ts';

export const distance: DataType<number> = {
  name: 'distance',
  read: (value) => (typeof value === 'string' ? readMetres(value) : undefined),
  equals: (expected, actual) => isWithin(expected, actual, 10, 2),
  show: printFloat,
};

const METRES: [names: RegExp, metres: number][] = [
  [/^(?:m|met(?:er|re)s?)$/, 1],
  [/^(?:mi|mile)s?$/, 1609.344],
  [/^(?:yd|yard)s?$/, 0.9144],
  [/^(?:ft|foot|feet)s?$/, 0.3048],
  [/^(?:in|inch|inches)s?$/, 0.0254],
  [/^(?:nmi|nautical_mile)s?$/, 1852],
];
const PREFIXES = { '': 1, kilo: 1e3, hecto: 100, deca: 10, deci: 0.1, centi: 0.01, milli: 1e-3 };
const SHORT_PREFIXES = { k: 1e3, h: 100, da: 10, d: 0.1, c: 0.01, m: 1e-3, u: 1e-6, n: 1e-9 };
const LONGEST = 200;

/** An amount of metres raised to `power`: 0 for a bare number, 1 for a length. */
interface Quantity {
  amount: number;
  power: number;
}
const UNREADABLE: Quantity = { amount: NaN, power: NaN };

/** Pint reads the text as arithmetic over units, and skips the signs that it has no use for. */
function readMetres(written: string): number | undefined {
  if (written.length > LONGEST) return undefined;
  const text = written
    .replace(/(\d) ?k(?= |$)/g, '$1 km')
    .replace(/,|#.*/g, '')
    .replaceAll(' per ', '/');
  if (/["'%\\]/.test(text)) return undefined;
  const tokens = text.match(/(?:\d(?:_?\d)*\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z_]\w*|\*\*|[-+*/^()]/g) ?? [];
  const { amount, power } = sum(tokens);
  return tokens.length === 0 && power === 1 && Number.isFinite(amount) ? amount : undefined;
}

function sum(tokens: string[]): Quantity {
  let total = product(tokens);
  while (tokens[0] === '+' || tokens[0] === '-') {
    const sign = tokens.shift() === '-' ? -1 : 1;
    const { amount, power } = product(tokens);
    total = power === total.power ? { amount: total.amount + sign * amount, power } : UNREADABLE;
  }
  return total;
}

/** Things side by side are multiplied, so `1 700 m` is 700 m. */
function product(tokens: string[]): Quantity {
  let { amount, power } = factor(tokens);
  while (tokens[0] !== undefined && !'+-)'.includes(tokens[0])) {
    const divides = tokens[0] === '/';
    if (divides || tokens[0] === '*') tokens.shift();
    const next = factor(tokens);
    amount = divides ? amount / next.amount : amount * next.amount;
    power += divides ? -next.power : next.power;
  }
  return { amount, power };
}

function factor(tokens: string[]): Quantity {
  const token = tokens.shift() ?? '';
  if (token === '+' || token === '-') {
    const { amount, power } = factor(tokens);
    return { amount: token === '-' ? -amount : amount, power };
  }
  const base = token === '(' ? sum(tokens) : atom(token);
  if (token === '(' && tokens.shift() !== ')') return UNREADABLE;
  if (tokens[0] !== '**' && tokens[0] !== '^') return base;
  tokens.shift();
  const exponent = factor(tokens);
  if (exponent.power !== 0) return UNREADABLE;
  return { amount: base.amount ** exponent.amount, power: base.power * exponent.amount };
}

function atom(token: string): Quantity {
  if (/^[\d.]/.test(token)) return { amount: Number(token.replaceAll('_', '')), power: 0 };
  // A minute, and no thousandth of an inch.
  if (/^mins?$/.test(token)) return UNREADABLE;
  for (const [prefix, scale] of Object.entries({ ...PREFIXES, ...SHORT_PREFIXES })) {
    const unit = token.startsWith(prefix) && METRES.find(([names]) => names.test(token.slice(prefix.length)));
    if (unit) return { amount: scale * unit[1], power: 1 };
  }
  return UNREADABLE;
}
