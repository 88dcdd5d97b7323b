import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesUrl, urlPatternSource } from '../../shared/url-pattern.ts';

const CASES: [string, string, boolean][] = [
  ['*/notes', 'http://a.test/notes', true],
  ['*/notes', 'http://a.test/notes?page=2#top', true],
  ['*/notes', 'http://a.test/notes/7', false],
  ['*/notes', 'http://a.test/login?next=/notes', false],
  ['*/notes', 'http://a.test/#/notes', false],
  ['*/notes/*', 'http://a.test/notes/7/edit', true],
  ['*/notes?page=*', 'http://a.test/notes?page=2', true],
  ['*/notes?page=2', 'http://a.test/notes?page=22', false],
  ['*/notes?page=2', 'http://a.test/notes', false],
  ['*/notes?*', 'http://a.test/notes', true],
  ['*/login?next=*', 'http://a.test/login?next=/a?b', false],
  ['http://a.test', 'http://a.test/', true],
  ['http://a.test', 'http://a.test.b.test/', false],
  ['http://a.test/a.c', 'http://a.test/abc', false],
  ['*/(a)+[b]', 'http://a.test/(a)+[b]', true],
  ['*/notes', 'http://a.test/notes/', false],
  ['*/Café menu', 'http://a.test/Caf%C3%A9%20menu', true],
  ['*.test', 'http://a.test/', true],
  ['*.test', 'http://a.example/b.test/', false],
  ['*://a.test', 'http://a.test/?q', true],
  ['*/Notes', 'http://a.test/notes', false],
  ['*/ab*ba', 'http://a.test/aba', false],
];

test.each(CASES)('%s against %s is %s, in both matchers', (pattern, url, matches) => {
  expect(matchesUrl(pattern, url)).toBe(matches);
  expect(new RegExp(urlPatternSource(pattern)).test(url)).toBe(matches);
  expect(urlPatternSource(pattern), 'RE2 has no lookahead').not.toContain('(?');
});

test('a pattern with a fragment asks for it', () => {
  expect(matchesUrl('*#/notes/*', 'http://a.test/?v=1#/notes/7')).toBe(true);
  expect(matchesUrl('*#/notes/*', 'http://a.test/#/home')).toBe(false);
});

test('the two matchers agree', () => {
  const text = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  fc.assert(
    fc.property(text('ab/?**'), text('ab/?'), (pattern, path) => {
      const url = `http://a.test/${path}`;
      expect(new RegExp(urlPatternSource(`*${pattern}`)).test(url)).toBe(matchesUrl(`*${pattern}`, url));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a pattern of many stars is settled on a long URL', () => {
  expect(matchesUrl(`${'*a'.repeat(40)}b`, `http://a.test/${'a'.repeat(50_000)}`)).toBe(false);
});
