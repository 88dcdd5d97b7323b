import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../../../daemon/sha256.ts';
import { contract, HTML, PLAIN, passes, records, score } from '../scoring.ts';

const rules = { hosts: ['site.test'], entry_path: '/s/[^/]+' };
const links = (fields = {}) => contract('named_link', { ...rules, ...fields });
const scoped = (scope) => ({ entry_scope: { html_selector: '.card', ...scope } });
const names = (fields, answer, call) => records(links(fields), answer, call).map(([title]) => title);
const supplied = (...list) => ({ metadata: { links: { internal: list } } });

describe('named links', () => {
  test.each([
    [
      'hosts and credentials',
      {},
      '[Aa](//www.site.test/s/1)\n[Bb](//u@site.test/s/2)\n[Cc](//SITE.test:8/s/3)',
      {},
      ['Cc'],
    ],
    ['the final URL as base', {}, '[Aa](../s/1)', { finalUrl: 'https://other.test/x/' }, []],
    ['link_base_url', { link_base_url: 'https://site.test/s/' }, '[Aa](1)', {}, ['Aa']],
    ['canonical paths', {}, '[Aa](/s/é%2fa)\n[Bb](/s/%C3%A9%2F%61/)', {}, ['Aa']],
    [
      'names that say nothing',
      {},
      '[A](/s/1)\n[12](/s/2)\n[(1.2k)](/s/3)\n[Read more](/s/4)\n[/s/xx](/s/xx)\n[查看](/s/6)',
      {},
      [],
    ],
    ['nonempty names', { name_validation: 'nonempty' }, '[1](/s/1)\n[Go](/s/2)', {}, ['1']],
    [
      'exclusions',
      { record_name_exclusions: ['AA'], title_exclusion_patterns: ['b+'] },
      '[Aa](/s/1)\n[Bb](/s/2)\n[Bbc](/s/3)',
      {},
      ['Bbc'],
    ],
    [
      'an identity pattern',
      { entry_identity_pattern: '/s/(\\d+)' },
      '[Aa](/s/1-a)\n[Bb](/s/1-b)\n[Cc](/s/c)',
      {},
      ['Aa'],
    ],
    [
      'query keys',
      { identity_query_keys: ['q', 'r'] },
      '[Aa](/s/1?q=1&z=1)\n[Bb](/s/1?q=1)\n[Cc](/s/1?r=1)\n[Dd](/s/1?q=2&q=3)\n[Ee](/s/1?q=)\n[Ff](/s/1)',
      {},
      ['Aa', 'Cc'],
    ],
    [
      'query paths',
      { identity_query_keys: ['q'], identity_query_paths: ['/s/[01]'] },
      '[Aa](/s/1)\n[Bb](/s/2)',
      {},
      ['Bb'],
    ],
    [
      'code and hidden links',
      {},
      '`[Aa](/s/1)`\n\n```\n[Bb](/s/2)\n```\n<span hidden>[Cc](/s/3)</span>',
      {},
      [],
    ],
    [
      'raw tags after words',
      {},
      'See <a href="/s/1"><b>Aa</b></a>\n[**Bb** &amp; c](/s/2) then words',
      {},
      ['Aa', 'Bb & c'],
    ],
    ['table cells', {}, '| 1 | [Aa](/s/1) |\n| word | [Bb](/s/2) |', {}, ['Aa']],
    ['a line of links', {}, 'On [Aa](/s/1) [Bb](/s/2) [Cc](/s/3)', {}, ['Aa', 'Bb', 'Cc']],
    ['a date or a category first', {}, '- May 3, 2024 [Aa](/s/1)\n***[News]* [Bb](/s/2)**', {}, ['Aa', 'Bb']],
    ['jumps', { entry_path: '.*' }, '[Aa](#a)\n[Bb](?b)', {}, []],
    [
      'image links',
      {},
      '[![x](/i)](/s/1)\n\nAa\n\n[![Bb](/i)](/s/2)\n## Bb\n[![Cc](/i)](/s/3)\n## Dd',
      {},
      ['Aa', 'Bb'],
    ],
    ['a model code', {}, '[](/s/77)\n![](/img/77.png)\nAB-12 Lamp', {}, ['AB-12 Lamp']],
    ['a label with a byline', {}, '[Aa | Mara | 2024-05-01](/s/1)', {}, ['Aa']],
    ['alt text in HTML', {}, '<a href="/s/1"><img alt="Aa"></a><p>See <a href="/s/2">Bb</a>', HTML, ['Bb']],
    ['plain text', {}, 'Aa\n\nhttps://site.test/s/1\nhttps://site.test/s/2\n[Cc](/s/3)', PLAIN, []],
    [
      'metadata',
      {},
      '[Aa](/s/1)',
      supplied({ text: 'Xx', href: '/s/1' }, { title: 'Bb', url: '/s/2' }),
      ['Aa', 'Bb'],
    ],
    ['a scope of raw tags', scoped({}), '[Aa](/s/1)\n<a class="card" href="/s/2">Bb</a>', {}, ['Bb']],
    [
      'two titles in a card',
      scoped({ title_selector: 'b', link_selector: 'a' }),
      '<a class="card" href="/s/1"><b>Aa</b></a><a class="card" href="/s/2"><b>Bb</b><b>Cc</b></a>',
      HTML,
      ['Aa'],
    ],
    [
      'a start that prefers a heading',
      scoped({ start_pattern: '^News$', end_pattern: '^End$' }),
      'News\n[Aa](/s/1)\n## **News**\n[Bb](/s/2)\n- End\n[Cc](/s/3)',
      {},
      ['Bb'],
    ],
    ['no start', scoped({ start_pattern: '^news$' }), 'News\n[Aa](/s/1)', {}, []],
    ['no end', scoped({ end_pattern: '^End$' }), '[Aa](/s/1)', {}, ['Aa']],
    ['a required end', scoped({ end_pattern: '^End$', required_end: true }), '[Aa](/s/1)', {}, []],
    [
      'a breadcrumb',
      scoped({ start_pattern: '^News$' }),
      'News\n1. [Aa](/s/1)\n2. [Bb](/s/2)\n\n1. [Home](/)\n2. [All](/s)\n\n[Cc](/s/3)',
      {},
      ['Aa', 'Bb'],
    ],
    ['a plain scope', scoped({ start_pattern: '^news$' }), 'News\nAa\nhttps://site.test/s/1', PLAIN, ['Aa']],
    ['a plain scope with no start', scoped({}), 'Aa\nhttps://site.test/s/1', PLAIN, []],
    [
      'metadata in a scope',
      scoped({ start_pattern: '^News$' }),
      'Bb\nNews\nAa Bb',
      supplied({ text: 'Aa', href: '/s/1' }, { text: 'Bb', href: '/s/2' }),
      ['Aa'],
    ],
    [
      'a label pattern',
      scoped({ markdown_label_pattern: 'No\\. \\d (?P<label>.+)' }),
      '[No. 1 Aa](/s/1)\n[Bb](/s/2)',
      {},
      ['Aa'],
    ],
    [
      'headed cards',
      scoped({ markdown_card_title_pattern: '### (?P<title>.+)' }),
      '### Aa\nProse\n[Open](/s/1)\n### Bb\n[Open](/s/2)',
      {},
      ['Aa'],
    ],
    [
      'columns',
      scoped({ markdown_title_column: 'Name', markdown_link_column: 'Link' }),
      '|Name|Link|\n|---|---|\n|Aa|[Open](/s/1)|',
      {},
      ['Aa'],
    ],
    [
      'paired links',
      scoped({ markdown_title_identity_pattern: '/t/(\\d+)', markdown_detail_identity_pattern: '/s/(\\d+)' }),
      '[Aa](/t/1) [Open](/s/1)\n[Bb](/t/2) [Open](/s/3)',
      {},
      ['Aa'],
    ],
    [
      'auxiliary links',
      scoped({ auxiliary_links_end_pattern: 'Ads' }),
      '- [Aa](/s/1)\n\nMore\n[Bb](/s/2)\n[Cc](/s/3)\nAds',
      {},
      ['Aa'],
    ],
  ])('%s', (_, fields, answer, call, expected) => expect(names(fields, answer, call)).toEqual(expected));

  test.each(['http://x.test:port/', 'http://[::1/'])('the link %s fails the task', (url) => {
    expect(
      score(links(), `<a href="/s/1">Aa</a><a href="${url}">Bb</a>`, HTML).metrics.stable_task_errors,
    ).toEqual(['invalid_link_output']);
  });

  test('so does an unparsable link in prose', () => {
    expect(passes(links(), '[Aa](/s/1)\nSee [Bb](//x.test:99999/)')).toBe(false);
  });

  test('every record must be a listed pair', () => {
    const task = links({
      identity_query_keys: ['q'],
      source_record_pair_hashes: [sha256('aa\0site.test::/s/1?q=x+y')],
    });
    expect([passes(task, '[AA](/s/1?q=x%20y)'), passes(task, '[Ab](/s/1?q=x%20y)')]).toEqual([true, false]);
  });
});

test.each([
  ['the longest label', {}, 'Buy [Aa](/s/1) [Aa large](/s/1)\n\n$5', {}, ['Aa large $5']],
  ['a heading between', {}, '[Aa](/s/1)\n# Other\n$5', {}, []],
  ['a price out of reach', {}, `[Aa](/s/1) ${'x'.repeat(2400)} $5`, {}, []],
  ['excluded and absent prices', {}, '[Aa](/s/1) $0\n[Bb](/s/2) Sold out', {}, ['Bb Sold out']],
  ['plain text', {}, 'Aa\nhttps://site.test/s/1\n$5\nBb\nhttps://site.test/s/2\nfrom $6', PLAIN, ['Aa $5']],
  [
    'a price selector',
    scoped({ price_selector: 'i' }),
    '<p class="card"><a href="/s/1">Aa</a><b>$4</b><i>$5</i></p>',
    HTML,
    ['Aa $5'],
  ],
  [
    'an ancestor',
    {},
    '<li><h3><a href="/s/1">Aa</a></h3><p>$5</p></li><li><a href="/s/2">Bb</a></li><p>$6</p>',
    HTML,
    ['Aa $5'],
  ],
  [
    "another product's price",
    {},
    '<div><a href="/s/1">Aa</a><a href="/s/2">Bb</a><b>$6</b><a href="/s/3">Cc</a></div>',
    HTML,
    ['Bb $6'],
  ],
])('linked products: %s', (_, fields, answer, call, expected) => {
  const prices = {
    price_patterns: ['\\$\\d+'],
    price_exclusion_patterns: ['\\$0'],
    price_unavailable_patterns: ['sold out'],
  };
  const found = records(contract('linked_product', { ...rules, ...prices, ...fields }), answer, call);
  expect(found.map(([title, , price]) => `${title} ${price}`)).toEqual(expected);
});
