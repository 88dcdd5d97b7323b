import { z } from 'zod';
import { pattern, positive, selector, text, texts } from './fields.ts';

export const titleSchema = z.strictObject({
  version: z.literal(1),
  alternatives: z.array(text),
  html_selector: selector,
  excluded_html_selectors: z.array(selector).default([]),
});

export const commentsSchema = z.strictObject({
  version: z.literal(2),
  minimum_comments: positive,
  record_selector: selector,
  author_selector: selector,
  body_selector: selector,
  section_markers: texts,
  ignored_labels: texts,
  unavailable_notices: texts,
  id_attribute: text.default('id'),
  text_scope: z.strictObject({ body_end: text, end_markers: texts }).optional(),
});

export const postsSchema = z.strictObject({
  version: z.literal(2),
  minimum_posts: positive,
  hosts: z.array(text.toLowerCase()),
  entry_path: pattern(),
  html_record_selector: selector,
  html_permalink_selector: selector,
  html_author_selector: selector,
  html_body_selector: selector,
  html_quote_selector: selector.default('blockquote'),
  ignored_labels: texts,
  unavailable_notices: texts,
  non_author_labels: texts,
  quote_markers: texts,
  allow_empty_outer_with_quotes: z.boolean().default(false),
});

export type TitleContract = z.infer<typeof titleSchema>;
export type CommentContract = z.infer<typeof commentsSchema>;
export type PostContract = z.infer<typeof postsSchema>;
