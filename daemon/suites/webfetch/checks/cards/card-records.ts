import type { Element } from 'domhandler';
import type { Answer } from '../../answer/answer.ts';
import { labelOf } from '../../answer/html-text.ts';
import { select } from '../../answer/html-tree.ts';
import { renderLine } from '../../answer/markdown-render.ts';
import { type Metadata, recordsOf } from '../../answer/metadata.ts';
import { pipeTables } from '../../answer/pipe-tables.ts';
import { keyOf } from '../../python/strings.ts';
import type { CardSchema } from '../../task/contract.ts';
import type { Fields, FoundRecord } from '../records.ts';
import { type CardLine, htmlCardLines, markdownCardLines, plainCardLines } from './card-lines.ts';
import { apiOperations, earthquakes, families, quotes, reviews } from './layouts.ts';
import {
  breakAfterLinkedName,
  namesAndDescriptions,
  taggedNamesAndDescriptions,
} from './name-description.ts';
import { catalogProducts, products } from './products.ts';
import { fitsField, labelsOf } from './values.ts';

interface Schema {
  fields: string[];
  identity: string[];
  read: (lines: CardLine[]) => Fields[];
}

const SCHEMAS: Record<CardSchema, Schema> = {
  quote: { fields: ['quote', 'author', 'tags'], identity: ['quote'], read: quotes },
  product: { fields: ['name', 'price'], identity: ['name'], read: products },
  catalog_product: {
    fields: ['title', 'price', 'description', 'reviews'],
    identity: ['title', 'description'],
    read: catalogProducts,
  },
  review: { fields: ['date', 'text'], identity: ['date', 'text'], read: reviews },
  name_description: { fields: ['name', 'description'], identity: ['name'], read: namesAndDescriptions },
  api_operation: { fields: ['method', 'path', 'summary'], identity: ['method', 'path'], read: apiOperations },
  taxonomy_family: { fields: ['family'], identity: ['family'], read: families },
  earthquake: {
    fields: ['magnitude', 'location', 'time', 'depth'],
    identity: ['location', 'time'],
    read: earthquakes,
  },
};

/** Every card of one schema in the answer, complete or not. */
export function cardRecords(name: CardSchema, answer: Answer): FoundRecord[] {
  if (answer.mode === 'markdown') return markdownCardRecords(name, answer.markdown);
  const found =
    answer.mode === 'html' ? htmlCards(name, answer) : SCHEMAS[name].read(plainCardLines(answer.source));
  return found.map((fields) => judge(name, fields));
}

export function markdownCardRecords(name: CardSchema, markdown: string): FoundRecord[] {
  const lines = markdown.split('\n');
  const tabled = pipeTables(lines).flatMap(({ header, rows, firstLine, endLine }) => {
    const records = tableCards(
      name,
      [header, ...rows].map((row) => row.map(renderLine)),
    );
    if (records) lines.fill('', firstLine, endLine);
    return records ?? [];
  });
  const rest = name === 'name_description' ? lines.map(breakAfterLinkedName) : lines;
  return [...tabled, ...SCHEMAS[name].read(markdownCardLines(rest.join('\n')))].map((fields) =>
    judge(name, fields),
  );
}

export function suppliedCardRecords(name: CardSchema, metadata: Metadata): FoundRecord[] {
  return recordsOf(metadata, SCHEMAS[name].fields).map((fields) => judge(name, fields));
}

function htmlCards(name: CardSchema, answer: Answer): Fields[] {
  const used = new Set<Element>();
  const tabled = select(answer.tree, 'table:not(:has(table))').flatMap((table) => {
    const records = tableCards(
      name,
      select(table, 'tr').map((row) => select(row, 'th, td').map(labelOf)),
    );
    if (records) used.add(table);
    return records ?? [];
  });
  const stretches = htmlCardLines(answer, (element) => used.has(element));
  const { read } = SCHEMAS[name];
  if (name !== 'name_description') return [...tabled, ...stretches.flatMap(read)];
  return used.size > 0 ? tabled : (taggedNamesAndDescriptions(answer.tree) ?? read(stretches.flat()));
}

/** A record for each row, if the header names every field. */
function tableCards(name: CardSchema, [header = [], ...rows]: string[][]): Fields[] | undefined {
  const { fields } = SCHEMAS[name];
  const columns = [...fields, ...(name === 'product' ? ['financing', 'shipping'] : [])].flatMap((field) => {
    const index = header.findIndex((cell) => labelsOf(field).includes(keyOf(cell)));
    return index < 0 ? [] : [{ field, index }];
  });
  if (!fields.every((wanted) => columns.some(({ field }) => field === wanted))) return undefined;
  return rows.map((row) =>
    Object.fromEntries(columns.flatMap(({ field, index }) => (row[index] ? [[field, row[index]]] : []))),
  );
}

function judge(name: CardSchema, fields: Fields): FoundRecord {
  const schema = SCHEMAS[name];
  const keyFor = (field: string): string =>
    field === 'path' ? (fields.path ?? '') : keyOf(fields[field] ?? '');
  const isValid =
    [...schema.fields, ...Object.keys(fields)].every((field) => fitsField(field, fields[field] ?? '')) &&
    (name !== 'name_description' || keyFor('name') !== keyFor('description'));
  return { fields, isValid, identity: JSON.stringify(schema.identity.map(keyFor)) };
}
