import { isObject, type Json, printFloat, WrittenNumber } from './json.ts';

/** Unlike JavaScript's, Python's white space has the separator controls and no byte-order mark. */
const WHITE_SPACE =
  ' \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

export function strip(text: string, marks: string = WHITE_SPACE): string {
  return stripEnd(stripStart(text, marks), marks);
}

export function stripStart(text: string, marks: string): string {
  let start = 0;
  while (start < text.length && marks.includes(text.charAt(start))) start += 1;
  return text.slice(start);
}

export function stripEnd(text: string, marks: string): string {
  let end = text.length;
  while (end > 0 && marks.includes(text.charAt(end - 1))) end -= 1;
  return text.slice(0, end);
}

/** Cuts at the first `mark`. The second part is empty when there is none. */
export function cut(text: string, mark: string): [string, string] {
  const at = text.indexOf(mark);
  return at === -1 ? [text, ''] : [text.slice(0, at), text.slice(at + mark.length)];
}

/** Python's `str(value)`. */
export function printed(value: Json): string {
  if (typeof value === 'string') return value;
  if (value instanceof WrittenNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(quoted).join(', ')}]`;
  if (isObject(value)) {
    const fields = Object.entries(value).map(([key, item]) => `${quoted(key)}: ${quoted(item)}`);
    return `{${fields.join(', ')}}`;
  }
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : printFloat(value);
  if (value === null) return 'None';
  return value ? 'True' : 'False';
}

function quoted(value: Json): string {
  if (typeof value !== 'string') return printed(value);
  const json = JSON.stringify(value);
  if (value.includes("'") && !value.includes('"')) return json;
  return `'${json.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

const FLOAT = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity|nan)$/i;

/** Python's `float(text)`, or undefined where that raises. */
export function readFloat(text: string): number | undefined {
  const digits = strip(text).replace(/(?<=\d)_(?=\d)/g, '');
  return FLOAT.test(digits) ? Number(digits.replace(/inf.*/i, 'Infinity')) : undefined;
}
