import { isFalsy, isObject, type Json, parseJson } from '../python/json.ts';
import { printed, strip, stripEnd } from '../python/text.ts';
import { type DataType, exactType } from './data-type.ts';

export const stringList = exactType('string_list', (value) => {
  if (isFalsy(value)) return undefined;
  const pieces = printed(value).split(',');
  return pieces
    .map((piece) => strip(piece))
    .filter(Boolean)
    .sort()
    .join(',');
});

export const json = exactType('json', (value) => {
  const parsed = typeof value === 'string' ? parseJson(value) : undefined;
  return parsed === undefined ? undefined : compact(parsed);
});

function compact(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(compact).join(',')}]`;
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : literal(value);
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${fields.map(([key, item]) => `${JSON.stringify(key)}:${compact(item)}`).join(',')}}`;
}

function literal(value: Json): string {
  return value === null ? 'null' : printed(value).toLowerCase();
}

export const markdown: DataType<string> = {
  ...exactType('markdown', (value, { rules, sites }) => {
    if (typeof value !== 'string' || value === '') return undefined;
    return tidyMarkdown((rules.has('markdown-placeholder') && sites.derender(value)) || value);
  }),
  keepsText: true,
};

function tidyMarkdown(text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line) =>
    stripEnd(line, ' \t')
      .replace(/^(\s*#{1,6})[ \t]+/, '$1 ')
      .replace(/^(\s*)[*+][ \t]+/, '$1- ')
      .replace(/^[ \t]+-/, '  -'),
  );
  // An unclosed bracket is matched to the end and put back, which keeps both searches linear.
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\[([^\]]*)(\]?)/g, (all, inside, end) =>
      end ? `[${strip(inside).replace(/\s+/g, ' ')}]` : all,
    )
    .replace(/\(([^)]*)(\)?)/g, (all, inside, end) => (end && strip(inside) ? `(${strip(inside)})` : all));
}
