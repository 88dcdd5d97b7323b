import { scoreWebFetch } from '../../../../daemon/suites/webfetch/score.ts';

export const MARKDOWN = { metadata: { answer_format: 'markdown' } };
export const PLAIN = { metadata: { answer_format: 'plain_text' } };
export const HTML = { metadata: { answer_format: 'html' } };

export function score(fields, answer, call = {}) {
  return scoreWebFetch({ id: 't', url: 'https://site.test/page', ...fields }, answer, call);
}

/** Whether the answer passes. A task that can't be judged is a fault in the test. */
export function passes(fields, answer, call = {}) {
  const { outcome, reason } = score(fields, answer, call);
  if (outcome === 'unknown') throw new Error(reason);
  return outcome === 'passed';
}

export function facts(...literals) {
  return { required_facts: literals.map((literal, index) => ({ id: `f${index}`, alternatives: [literal] })) };
}

export function anchors(literals, more = {}) {
  return literals.map((literal, index) => ({ id: `a${index}`, alternatives: [literal], ...more }));
}

export function contract(schema, fields = {}) {
  const minimum_records = schema === 'body_text' || schema === 'page_identity' ? 0 : 1;
  return { task_kind: 'structure', acceptance_contract: { version: 1, schema, minimum_records, ...fields } };
}

/** The values of each record that a contract finds. */
export function records(fields, answer, call = {}) {
  const { outcome, reason, metrics } = score(fields, answer, call);
  if (outcome === 'unknown') throw new Error(reason);
  return metrics.stable_records.map((record) => Object.values(record));
}
