import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../../../../daemon/sha256.ts';
import { loadWebFetchEdition } from '../../../../../daemon/suites/webfetch/edition/edition.ts';
import { scratchDir } from '../../../../support/scratch.ts';

const row = (id) => ({ id, url: 'https://site.test/' });
const ids = (...args) => loadWebFetchEdition(...args).tasks.map(({ id }) => id);

const CASES =
  '[{"url": "https://site.test/\\u00e9", "id": "a", "fact_coverage_threshold": 1.0}, {"id": "b", "url": "u"}]';
const CANONICAL =
  '[{"fact_coverage_threshold":1.0,"id":"a","url":"https://site.test/é"},{"id":"b","url":"u"}]';
const dataset = (revision) =>
  `{"id": "webfetch", "cases": ${CASES}, "definition_revision": {"id": "${revision}", "sha256": "r", "parent_tasks_sha256": "p"}}`;
const POPULATION = {
  schema_version: 1,
  kind: 'task_population_selection',
  id: 'v2',
  revision: 'v2',
  revision_sha256: 'r',
  task_count: 1,
  suite_counts: { webfetch: 1 },
  frozen_task_bindings: { webfetch: { sha256: 'p', exported_cases_sha256: sha256(CANONICAL) } },
  cases: [{ suite: 'webfetch', id: 'a' }],
  excluded: [{ suite: 'webfetch', id: 'b' }],
};

function bind(changes) {
  const dir = scratchDir({
    'v1/webfetch/dataset.json': dataset('v1'),
    'v2/webfetch/dataset.json': dataset('v2'),
    'v2/articles/dataset.json': { id: 'new-articles', cases: [row('a')] },
    'population.json': { ...POPULATION, ...changes },
  });
  return ids(dir, join(dir, 'population.json'));
}

test('a folder gives each suite once, in its most complete form', () => {
  const viewer = (source_suite, id) => JSON.stringify({ source_suite, task: JSON.stringify(row(id)) });
  const dir = scratchDir({
    'materials/articles/dataset.json': { id: 'articles-v12', cases: [row('a')] },
    'evaluation/articles/tasks.json': { id: 'articles-v11', cases: [row('public')] },
    'evaluation/current/tasks.json': { id: 'risk-control-audited-100', cases: [row('a')] },
    'data/one.jsonl': `\ufeff${viewer('webfetch', 'a')}\r\n\r\n${viewer('articles', 'viewer')}\r\n`,
    'data/two.jsonl': viewer('webfetch', 'b'),
  });
  expect(ids(dir)).toEqual(['webfetch/a', 'webfetch/b', 'access-restrictions/a', 'articles/a']);
});

test('a population picks its revision, its suites and its tasks', () => {
  expect(bind({})).toEqual(['webfetch/a']);
});

test.each([
  [{ task_count: 2 }, 'task_count is 2'],
  [{ suite_counts: { webfetch: 2 } }, 'suite_counts'],
  [{ excluded: POPULATION.cases }, 'listed twice'],
  [{ excluded: [] }, 'neither selects nor excludes webfetch/b'],
  [{ id: 'v3' }, 'its revision is v2'],
  [{ revision_sha256: 'x' }, 'revision_sha256'],
  [
    { frozen_task_bindings: { webfetch: { sha256: 'x', exported_cases_sha256: sha256(CANONICAL) } } },
    'sha256 of webfetch',
  ],
  [
    {
      frozen_task_bindings: {
        webfetch: { sha256: 'p', exported_cases_sha256: sha256(CANONICAL.replace('1.0', '1')) },
      },
    },
    'exported_cases_sha256',
  ],
  [{ suite_counts: { other: 1 }, cases: [{ suite: 'other', id: 'a' }] }, 'does not hold'],
])('a population with %j is refused', (changes, message) => expect(() => bind(changes)).toThrow(message));

test.each([
  [{}, 'no dataset.json'],
  [{ 'tasks.json': '{' }, 'not valid JSON'],
  [{ 'tasks.json': { id: 's', cases: [row('a'), row('a')] } }, 'two tasks have the id s/a'],
  [{ 'a.jsonl': '\n{"source_suite":"s","task":"{}"}' }, 'line 2: task: id: missing'],
  [{ 'a/dataset.json': dataset('v1'), 'b/dataset.json': dataset('v2') }, 'are both the suite webfetch'],
])('a folder of %j is refused', (files, message) => expect(() => ids(scratchDir(files))).toThrow(message));
