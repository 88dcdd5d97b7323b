import { DATES_AND_TIMES } from '../../answer/dates.ts';
import { hasLetter, keyOf, lengthOf } from '../../python/strings.ts';
import { percentDecode } from '../../python/url.ts';
import type { Field } from '../../task/composite.ts';

/** What a value of each kind, other than text, must contain. */
export const KINDS: Record<Exclude<Field['kind'], 'text'>, RegExp> = {
  date_or_time: DATES_AND_TIMES,
  price: /(?:[$£€¥]|\b(?:USD|EUR|GBP|CNY))\s?\d[\d,.]*/gi,
  area: /(?<![\d,.])\d[\d,.]*\s?(?:sq\.?\s?ft\b|ft²|m²|square\s(?:feet|meters|metres)\b)/gi,
  version: /\b(?:v|version\s?)?\d+(?:\.\d+){1,3}\b|\bcompatib(?:le|ility)\b/gi,
  integer: /\d[\d,.]*/g,
};

export function compositeKey(text: string): string {
  return keyOf(percentDecode(text));
}

export function fitsField(field: Field, value: string, place: 'loose' | 'labelled' | 'cell'): boolean {
  if (/^[-–—]*$/.test(value) || (field.pattern && !field.pattern.search(value))) return false;
  if (field.kind === 'text') {
    return hasLetter(value) && lengthOf(value) >= (field.minimum_chars ?? (place === 'labelled' ? 1 : 2));
  }
  return field.kind === 'integer' && place === 'cell'
    ? /^\d[\d,.]*$/.test(value)
    : value.search(KINDS[field.kind]) >= 0;
}

export interface Labelled {
  field: Field;
  value: string;
  /** The lines that the label and its value take up. */
  lines: number[];
}

/** Every value that follows one of the fields' aliases. `lines` are rendered, and headings are left blank. */
export function labelledValues(lines: string[], fields: Field[]): Labelled[] {
  const aliases = fields
    .flatMap((field) => field.aliases.map((alias) => ({ field, alias: alias.trim() })))
    .sort((one, other) => other.alias.length - one.alias.length);
  if (aliases.length === 0) return [];
  const names = aliases.map(
    ({ alias }) => `(${alias.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+')})`,
  );
  const label = `(?:${names.join('|')})(?:\\s?\\([^()]*\\))?`;
  const opening = new RegExp(`^${label}(?:\\s*[:：|–—-]\\s*|\\s+|$)`, 'iu');
  const later = new RegExp(`(?<![\\p{L}\\p{N}])${label}\\s?[:：]\\s*`, 'iu');
  const fieldOf = (match: RegExpExecArray): Field | undefined =>
    aliases[match.slice(1).findIndex(Boolean)]?.field;

  return lines.flatMap((line, index) => {
    const found: Labelled[] = [];
    let rest = line.replace(/^\|\s*/, '');
    for (let match = opening.exec(rest); match; ) {
      const field = fieldOf(match);
      rest = rest.slice(match.index + match[0].length);
      match = later.exec(rest);
      const value = rest.slice(0, match?.index).replace(/^[\s|]+|[\s|·•;,]{1,8}$/g, '');
      if (field) found.push({ field, value, lines: [index] });
    }
    const [only] = found;
    if (only?.value !== '' || found.length > 1) return found;
    let next = index + 1;
    while (lines[next] === '') next++;
    const value = lines[next] ?? '';
    const isLabel = opening.exec(value)?.[0] === value || later.exec(value)?.index === 0;
    return isLabel ? [] : [{ field: only.field, value, lines: [index, next] }];
  });
}
