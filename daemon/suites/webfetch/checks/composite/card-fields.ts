import type { Field } from '../../task/composite.ts';
import { fitsField, KINDS, labelledValues } from './field-values.ts';

const OTHER_LABEL = /^[\p{L} ]{1,24}(?::(?:\s|$)|：)/u;
const SEPARATORS = /^[\s|·•:–—-]+|[\s|·•:–—-]{1,8}$/g;

/** Whether a card's lines, without its title, give every field a value of its own. */
export function hasAllFields(cardLines: string[], fields: Field[]): boolean {
  const lines = cardLines.map((line) => line.replace(SEPARATORS, (run) => (run.trim() === ':' ? run : '')));
  const missing = new Set(fields);
  for (const { field, value, lines: taken } of labelledValues(lines, fields)) {
    if (!fitsField(field, value, 'labelled')) continue;
    missing.delete(field);
    for (const index of taken) lines[index] = '';
  }
  // Lines that gave a date, price, area or version, which are then no free text.
  const spent = new Set<number>();
  const inOrder = [...missing].sort((one, other) => turnOf(one) - turnOf(other));
  return inOrder.every((field) => {
    if (field.kind === 'text') return takeText(field, lines, spent);
    const shape = KINDS[field.kind];
    return lines.some((line, index) => {
      const rest = withoutValue(field, shape, line);
      if (rest === undefined) return false;
      lines[index] = rest;
      if (field.kind !== 'integer') spent.add(index);
      return true;
    });
  });
}

/** The choosier a field, the earlier it picks. */
function turnOf({ kind, pattern, minimum_chars: shortest = 2 }: Field): number {
  if (kind === 'text') return pattern ? 0 : 4 + 1 / shortest;
  if (kind !== 'integer') return 1;
  return pattern ? 2 : 3;
}

function takeText(field: Field, lines: string[], spent: Set<number>): boolean {
  const fitting = [...lines.entries()].filter(
    ([index, line]) =>
      fitsField(field, line, 'loose') && (field.pattern || !(spent.has(index) || OTHER_LABEL.test(line))),
  );
  const [index, line] = fitting[0] ?? [];
  if (index === undefined || line === undefined) return false;
  lines[index] = field.pattern?.replace(line, ' ') ?? '';
  spent.add(index);
  return true;
}

/** The line without the field's value; undefined if it holds none. */
function withoutValue(field: Field, shape: RegExp, line: string): string | undefined {
  // The digits of a date, price or area are no count.
  const others = field.kind === 'integer' ? [KINDS.date_or_time, KINDS.price, KINDS.area] : [];
  const open = others.reduce(
    (text, other) => text.replace(other, (value) => '\0'.repeat(value.length)),
    line,
  );
  const values = [...open.matchAll(shape)];
  const fits = (start: number, end: number | undefined): boolean =>
    fitsField(field, open.slice(start, end), 'loose');
  // A pattern names a unit, which stands after its number or else before it.
  const value =
    values.find(({ index }, at) => fits(index, values[at + 1]?.index)) ??
    values.find(({ index, 0: text }, at) =>
      fits(at === 0 ? 0 : (values[at - 1]?.index ?? 0), index + text.length),
    );
  return value && `${line.slice(0, value.index)} ${line.slice(value.index + value[0].length)}`;
}
