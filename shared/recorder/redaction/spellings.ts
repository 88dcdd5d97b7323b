import { utf8ByteString } from '../bytes.ts';
import type { Span } from './span.ts';

const ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
  '\u00a0': 'nbsp',
};
const CONTROL_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f' };

/** One expression for a long text would pass the engine's limit on size. */
const CHARS_AN_EXPRESSION = 100;

/**
 * Finds a text however URL, form, JSON and HTML encoders spell it. Each encoder escapes its own choice of
 * characters, so each character is matched in all of its forms.
 */
export class Spellings {
  readonly #text: string;
  readonly #expressions: RegExp[] = [];

  /** `loose` also ignores case and the length of runs of white space, as checks do. */
  constructor(text: string, { loose = false } = {}) {
    this.#text = text;
    const parts = sourcesOf(text, loose);
    for (let at = 0; at < parts.length; at += CHARS_AN_EXPRESSION) {
      const source = parts.slice(at, at + CHARS_AN_EXPRESSION).join('');
      this.#expressions.push(new RegExp(source, `${at === 0 ? 'g' : 'y'}${loose ? 'i' : ''}`));
    }
  }

  findIn(text: string): Span[] {
    const [first, ...rest] = this.#expressions;
    const spans: Span[] = [];
    if (!first) return spans;
    first.lastIndex = 0;
    for (let match = first.exec(text); match; match = first.exec(text)) {
      let end = first.lastIndex;
      const isWhole = rest.every((next) => {
        next.lastIndex = end;
        const found = next.test(text);
        end = next.lastIndex;
        return found;
      });
      if (isWhole) spans.push({ start: match.index, end, value: this.#text });
      first.lastIndex = isWhole ? end : match.index + 1;
    }
    return spans;
  }
}

/** The characters that `text` alone decides inside a longer base64 text, at each of the three offsets. */
export function base64Forms(text: string): string[] {
  const bytes = utf8ByteString(text);
  const forms = [0, 1, 2].map((offset) =>
    btoa('\0'.repeat(offset) + bytes).slice(
      Math.ceil((offset * 4) / 3),
      Math.floor(((offset + bytes.length) * 4) / 3),
    ),
  );
  const urlSafe = forms.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'));
  return [...new Set([...forms, ...urlSafe])];
}

function sourcesOf(text: string, loose: boolean): string[] {
  // A card number is shown in groups.
  if (/^\d{13,19}$/.test(text)) return [[...text].join('(?:[ +-]|%20)?')];
  if (!loose) return [...text].map((char) => formsOf(char));
  return [...text.trim().replace(/\s+/g, ' ')].map((char) => {
    if (char === ' ') return `(?:\\s|${formsOf(' ')}){1,40}`;
    const cases = new Set([char, char.toLowerCase(), char.toUpperCase()]);
    return /[a-z0-9]/i.test(char) ? char : `(?:${[...cases].map((each) => formsOf(each)).join('|')})`;
  });
}

function formsOf(char: string): string {
  if (/^[a-zA-Z0-9]$/.test(char)) return char;
  const point = char.codePointAt(0) ?? 0;
  const bytes = utf8ByteString(char);
  const each = (text: string, form: (code: number) => string): string =>
    text
      .split('')
      .map((unit) => form(unit.charCodeAt(0)))
      .join('');
  const literal = (text: string): string => each(text, (code) => `\\u${code.toString(16).padStart(4, '0')}`);
  const percent = (text: string): string => each(text, (code) => `%(?:25){0,2}${hex(code, 2)}`);
  const plain = [percent(bytes), literal(char)];
  // The longer forms come first: `%25` must not be taken for a bare `%`.
  const forms = [
    `(?:&|\\\\u0026)(?:amp;){0,3}(?:#0*${point}|#[xX]0*${hex(point, 1)}${ENTITIES[char] ? `|${ENTITIES[char]}` : ''});`,
    each(char, (code) => `${BACKSLASHES}u${hex(code, 4)}`),
  ];
  if (point < 256) forms.push(`${BACKSLASHES}x${hex(point, 2)}`);
  if (point > 127) forms.push(literal(bytes));
  if (point > 127 && point < 256) forms.push(percent(char));
  if (CONTROL_ESCAPES[char]) forms.push(`${BACKSLASHES}${CONTROL_ESCAPES[char]}`);
  if (`"'/\\`.includes(char)) forms.push(`${BACKSLASHES}(?:${plain.join('|')})`);
  if (char === ' ') forms.push('\\+', '%2[bB]');
  // Forms send every line break as CR LF.
  if (char === '\n') forms.push('\\r\\n', '%0[dD]%0[aA]');
  return `(?:${[...forms, ...plain].join('|')})`;
}

/** One, or more in JSON inside JSON; percent-encoded in JSON inside a URL. */
const BACKSLASHES = '(?:\\\\{1,3}|%5[cC])';

function hex(code: number, width: number): string {
  return code
    .toString(16)
    .padStart(width, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
