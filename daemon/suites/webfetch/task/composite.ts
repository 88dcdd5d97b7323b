import { z } from 'zod';
import { linkFields, pattern, patternWith, positive, text, texts, withUniqueIds } from './fields.ts';

const field = z.strictObject({
  id: text,
  kind: z.enum(['text', 'integer', 'date_or_time', 'price', 'area', 'version']),
  aliases: texts,
  pattern: pattern('i').optional(),
  minimum_chars: positive.optional(),
});

const section = { id: text, start_pattern: pattern('im').optional(), end_pattern: pattern('im').optional() };
const counted = { ...section, minimum_records: positive };
const table = {
  ...counted,
  required_columns: withUniqueIds(field),
  identity_column: text,
  combined_columns: z.array(z.strictObject({ aliases: z.array(text), pattern: pattern() })).default([]),
};

const group = z
  .discriminatedUnion('kind', [
    z.strictObject({ ...section, kind: z.literal('literals'), required_literals: z.array(text) }),
    z.strictObject({ ...counted, kind: z.literal('name_description') }),
    z.strictObject({ ...table, kind: z.literal('table') }),
    z.strictObject({
      ...table,
      ...linkFields,
      kind: z.literal('linked_table'),
      identity_column: text.optional(),
      link_column: text,
    }),
    z.strictObject({
      ...section,
      kind: z.literal('field_report'),
      required_fields: withUniqueIds(field),
      fixed_values: z.record(z.string(), z.coerce.string()).default({}),
    }),
    z.strictObject({
      ...counted,
      ...linkFields,
      kind: z.literal('named_link'),
      required_fields: withUniqueIds(field).default([]),
      record_line_pattern: pattern('im').optional(),
      record_start_pattern: pattern('im').optional(),
      markdown_label_pattern: patternWith('label', '').optional(),
    }),
  ])
  .superRefine((group, context) => {
    const check = (fields: Field[], names: (string | undefined)[]): void => {
      for (const name of names) {
        if (name && !fields.some(({ id }) => id === name))
          context.addIssue(`${name} is not among its fields`);
      }
    };
    if (group.kind === 'field_report') check(group.required_fields, Object.keys(group.fixed_values));
    if (group.kind === 'table') check(group.required_columns, [group.identity_column]);
    if (group.kind === 'linked_table') check(group.required_columns, [group.link_column]);
  });

export const compositeSchema = z.strictObject({ version: z.literal(1), groups: withUniqueIds(group) });

export type Field = z.infer<typeof field>;
export type Group = z.infer<typeof group>;
export type GroupOf<Kind extends Group['kind']> = Extract<Group, { kind: Kind }>;
