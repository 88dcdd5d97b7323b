/** A number that Python prints otherwise than JavaScript would: `2.0`, or an integer too long for a double. */
export class WrittenNumber {
  constructor(readonly text: string) {}

  toJSON(): number {
    return Number(this.text);
  }
}

export type Json = null | boolean | number | WrittenNumber | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof WrittenNumber)
  );
}

/** The value of a number, or of a boolean, which Python counts as one. */
export function numberOf(value: Json): number | undefined {
  if (value instanceof WrittenNumber) return value.toJSON();
  return typeof value === 'number' || typeof value === 'boolean' ? Number(value) : undefined;
}

export function isEmpty(value: Json): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.keys(value).length === 0 : value === null || value === '';
}

export function isFalsy(value: Json): boolean {
  return isEmpty(value) || numberOf(value) === 0;
}

/** An own field only: keys come from agents, and `constructor` must find nothing. */
export function fieldOf<T>(object: Record<string, T> | null | undefined, key: string): T | undefined {
  return object && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** A double as Python holds it, so that a whole one keeps its `.0`. */
export function float(value: number): number | WrittenNumber {
  return Number.isInteger(value) ? new WrittenNumber(printFloat(value)) : value;
}

export function printFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace('infinity', 'inf');
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return value.toExponential().replace(/(?<=e.)\d$/, '0$&');
  return Number.isInteger(value) ? `${Object.is(value, -0) ? '-' : ''}${value}.0` : String(value);
}

/** Parses as Python does: `NaN` and `Infinity` are numbers, and `2.0` is not `2`. Undefined if it is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return new JsonReader(text).document();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Indented JSON in which a `WrittenNumber` keeps its spelling. */
export function formatJson(value: unknown, indent: string = '\n'): string {
  if (value instanceof WrittenNumber) return value.text;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const members = Array.isArray(value)
    ? value.map((item) => formatJson(item, inner))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => `${JSON.stringify(key)}: ${formatJson(item, inner)}`);
  return members.length ? `${open}${inner}${members.join(`,${inner}`)}${indent}${close}` : `${open}${close}`;
}

const SPACE = /[ \t\n\r]*/y;
const LITERAL = /null|true|false|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Python gives up near this depth too. */
const DEEPEST = 1000;

class JsonReader {
  #at = 0;

  constructor(private readonly text: string) {}

  document(): Json {
    const value = this.#value(0);
    if (this.#peek() !== undefined) throw new SyntaxError();
    return value;
  }

  #value(depth: number): Json {
    if (depth > DEEPEST) throw new Error(`JSON is nested more than ${DEEPEST} deep`);
    if (this.#peek() === '"') return this.#string();
    if (this.#take('[')) return this.#members(']', () => this.#value(depth + 1));
    if (!this.#take('{')) return this.#literal();
    return Object.fromEntries(
      this.#members('}', () => {
        const key = this.#peek() === '"' ? this.#string() : undefined;
        if (key === undefined || !this.#take(':')) throw new SyntaxError();
        return [key, this.#value(depth + 1)];
      }),
    );
  }

  #members<T>(close: string, member: () => T): T[] {
    const members: T[] = [];
    if (this.#take(close)) return members;
    do members.push(member());
    while (this.#take(','));
    if (!this.#take(close)) throw new SyntaxError();
    return members;
  }

  #string(): string {
    const { text } = this;
    const start = this.#at;
    let end = start + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    this.#at = end + 1;
    return JSON.parse(text.slice(start, this.#at));
  }

  #literal(): Json {
    LITERAL.lastIndex = this.#at;
    const word = LITERAL.exec(this.text)?.[0];
    if (word === undefined) throw new SyntaxError();
    this.#at += word.length;
    if (word === 'null') return null;
    if (word === 'true' || word === 'false') return word === 'true';
    const value = Number(word);
    if (/[.eENI]/.test(word)) return float(value);
    return Number.isSafeInteger(value) ? value : new WrittenNumber(word);
  }

  #take(mark: string): boolean {
    const isNext = this.#peek() === mark;
    if (isNext) this.#at += 1;
    return isNext;
  }

  #peek(): string | undefined {
    SPACE.lastIndex = this.#at;
    if (SPACE.test(this.text)) this.#at = SPACE.lastIndex;
    return this.text[this.#at];
  }
}
