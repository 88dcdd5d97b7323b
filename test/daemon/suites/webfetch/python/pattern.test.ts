import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pattern } from '../../../../../daemon/suites/webfetch/python/pattern.ts';

const all = (source, text) => [...new Pattern(source).matches(text)].map((match) => match.text);

test.each([
  ['\\w+', 'año 港口', ['año', '港口']],
  ['\\d+', '٣4 x', ['٣4']],
  ['(?a)\\w+', 'año', ['a', 'o']],
  ['\\bé\\b', 'café é', ['é']],
  ['(?im)^b$', 'a\nB\nc', ['B']],
  ['(?m)^b', 'a\rb\u2028b', []],
  ['a$', 'a\n', ['a']],
  ['a\\Z', 'a\n', []],
  ['(?m)\\Aa', 'a\na', ['a']],
  ['a.b', 'a\rb a\nb', ['a\rb']],
  ['(?s)a.b', 'a\nb', ['a\nb']],
  ['(?P<q>[xy])a(?P=q)', 'xay xax', ['xax']],
  ['(?i:a)b', 'AB Ab', ['Ab']],
  ['(?x) a \\  b # note', 'a b', ['a b']],
  ['[]\\W-]+', 'a]- b', [']- ']],
  ['a{,2}b{', 'aaab{', ['aab{']],
  ['a++a|(?>b+)b', 'aaa bbb', []],
  ['(<)?a(?(1)>|!)', '<a> a! a>', ['<a>', 'a!']],
  ['(?<![$€])\\d(?!x)', '$1 2x 3', ['3']],
  ['.{2}', '😀😀😀', ['😀😀']],
  ['|a', 'a', ['', 'a', '']],
  ['(a*)*b', 'aab', ['aab']],
])('%s reads as in Python', (source, text, expected) => {
  expect(all(source, text)).toEqual(expected);
});

test.each(['(a', 'a)', '[a', '*a', 'a**', '(?<n>a)', '\\p{L}', '(?<=a+)b', '\\1', '[z-a]', '(ab){999999}'])(
  '%s is refused',
  (source) => expect(() => new Pattern(source)).toThrow(SyntaxError),
);

test('agrees with RegExp where the dialects agree', () => {
  const { pattern } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', 'b', '.', '[^a]'),
      tie('pattern').map((inner) => `(c(?:${inner}))`),
    ),
    piece: fc
      .tuple(tie('atom'), fc.constantFrom('', '*', '+', '?', '*?', '{1,2}', '{2}'))
      .map((parts) => parts.join('')),
    pattern: fc.tuple(tie('piece'), fc.constantFrom('', '|'), tie('piece')).map((parts) => parts.join('')),
  }));
  fc.assert(
    fc.property(pattern, fc.stringMatching(/^[abc]{0,9}$/), (source, text) => {
      const [ours, theirs] = [new Pattern(source).search(text), new RegExp(source).exec(text)];
      expect([ours?.start, ours?.text]).toEqual([theirs?.index, theirs?.[0]]);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('a leading .* is not tried again from every character', () => {
  expect(all('.*needle', 'x'.repeat(200_000))).toEqual([]);
});
