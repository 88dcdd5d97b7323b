import { describe, expect, test } from 'vitest';
import { facts, HTML, MARKDOWN, PLAIN, passes, score } from '../scoring.ts';

test.each([
  [['port'], 'report', false],
  [['port'], 'éport', false],
  [['port'], '港port口', true],
  [['Port'], 'OldPortNews', true],
  [['API'], 'APIReference', true],
  [['GitHub'], 'git hub', false],
  [['home', 'about'], 'homeabout', true],
  [['home', 'about'], 'homeabouts', false],
  [['tide chart'], 'MyTide ChartNow', true],
  [['порт'], 'паспорт', false],
  [['ماء'], 'سماء', false],
  [['12'], '-12 3.12 112 12.5', false],
  [['12'], 'at 12.', true],
  [['$5'], '- $5', false],
  [['Photo 3 of 10'], 'Photo3 of 10', true],
  [['港口'], '港 口', true],
  [['港口新闻'], '港口 新闻', false],
])('the facts %j in %j', (literals, answer, expected) =>
  expect(passes(facts(...literals), answer, PLAIN)).toBe(expected),
);

test('Markdown drops a heading permalink, and spaces beside CJK', () => {
  expect(
    passes(
      facts('Tides today', '港口新闻', 'a &amp; b'),
      '# Tides https://site.test/#t\ntoday 港口 新闻 a & b',
    ),
  ).toBe(true);
});

test('the threshold is a share of the facts', () => {
  const task = facts('one', 'two', 'three');
  expect(
    [0.66, 0.6667].map((share) => passes({ ...task, fact_coverage_threshold: share }, 'one two')),
  ).toEqual([true, false]);
});

test.each([
  ['body_or_title', 'x', { title: 'Quay' }, true],
  ['body_or_title', '<html><head><title>Quay</title></head>x', {}, true],
  ['body_or_title', '<html><title>Quay</title>x', { title: 'Other' }, false],
  ['body_or_title', '---\ntitle: "Quay"\n---\nx', {}, true],
  ['body', 'x', { title: 'Quay' }, false],
  [undefined, 'x', { metadata: { page_information: { tags: ['Quay'] } } }, true],
  [undefined, 'x', { metadata: { page_information: { section_headings: ['Quay'] } } }, false],
  ['body', 'x', { metadata: { page_information: { author: 'Quay' } } }, false],
])('a fact of scope %s in %j with %j', (match_scope, answer, call, expected) => {
  expect(passes({ required_facts: [{ id: 'f', alternatives: ['Quay'], match_scope }] }, answer, call)).toBe(
    expected,
  );
});

test('forbidden text counts in the title, and on every kind of task', () => {
  const task = { ...facts('Quay'), task_kind: 'structure', forbidden_any: ['404', '验证'] };
  expect([
    passes(task, 'Quay', { title: 'Error 404' }),
    passes(task, 'Quay a验证b'),
    passes(task, 'Quay x404'),
  ]).toEqual([false, false, true]);
});

test.each([
  ['(\\d)-\\w', undefined, '1-a 1-b 2-a', MARKDOWN, 2],
  ['^b', undefined, 'a\nb', PLAIN, 0],
  ['a b c', 'text', 'A [b](/u) `c`', MARKDOWN, 1],
  ['href', 'output', '<a href="/u">b</a>', HTML, 1],
  ['f\\(x\\)end', 'code_compact', '```\n1 f( x )\n2 end\n```', MARKDOWN, 1],
  ['F\\(x\\)', 'code_compact', '<pre>f(x)</pre><p>F(x)</p>', HTML, 0],
  ['ab', 'code_compact', '```\na\n```\n```\nb\n```', MARKDOWN, 0],
  ['ab', 'code_compact', 'a b', MARKDOWN, 1],
])('the pattern %s in scope %s counts %j', (pattern, match_scope, answer, call, count) => {
  expect(
    score({ required_patterns: [{ id: 'p', pattern, match_scope }] }, answer, call).metrics.pattern_results[0]
      .count,
  ).toBe(count);
});

describe('entry facts', () => {
  const kettle = { name: 'Kettle', price: '$5' };
  test.each([
    [[kettle], '| Kettle | Price: $5 |', 2],
    [[kettle], 'Kettle now $5', 0],
    [[kettle], 'Kettle $55', 0],
    [[kettle], 'TeaKettle $5', 0],
    [[kettle], 'NameKettle $5', 2],
    [[{ ...kettle, shipping: 'Free shipping' }], 'Free shipping\nKettle\n$5', 3],
    [[{ quote: 'Go on', author: 'Mara', tags: 'sea' }], 'Go on by MaraTags: sea', 3],
    [[{ method: 'GET', path: '/a', summary: 'List' }], 'GET /aList', 3],
    [[{ name: 'Kettle', colour: 'red' }], 'Kettle red', 0],
    [[kettle, { name: 'Big Kettle', price: '$6' }], 'Big Kettle $5', 0],
    [[kettle, kettle], 'Kettle $5', 2],
    [[kettle, kettle], 'Kettle $5 Kettle $5', 4],
  ])('%j in %j', (entries, answer, held) => {
    const required_facts = entries.flatMap((entry, index) =>
      Object.entries(entry).map(([field, value]) => ({
        id: `entry-${index}-${field}`,
        alternatives: [value],
      })),
    );
    expect(score({ required_facts }, answer).metrics.fact_results.filter(({ pass }) => pass)).toHaveLength(
      held,
    );
  });
});
