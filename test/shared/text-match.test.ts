import fc from 'fast-check';
import { expect, test } from 'vitest';
import { containsText } from '../../shared/text-match.ts';

test.each([
  ['Your note was SAVED.', 'saved'],
  ['Ferry\n\t  times', ' ferry  times '],
  ['Ferry\u00a0times', 'Ferry times'],
  ['STRASSE', 'Straße'],
  ['Cafe\u0301', 'café'],
  ['ΟΔΟΣΤΡΩΜΑ', 'οδος'],
  ['time\u00adtable', 'timetable'],
  ['Order 000000170', '170'],
  ['Order #170.', '170'],
  ['ORD-170', '170'],
  ['170, 171', '170'],
  ['169,170,1710', '170'],
  ['1700, no: 170', '170'],
  ['$170.00', '170'],
  ['$1,170.00', '1,170'],
  ['170,00 €', '170'],
  ['page 1 170 items', '170'],
  ['1\u202f170 €', '1 170'],
  ['It is -5 outside', '-5'],
  ['- 170 notes', '170'],
  ['Done.170 notes', '170'],
  ['170kg', '170'],
])('%j holds %j', (text, wanted) => {
  expect(containsText(text, wanted)).toBe(true);
});

test.each([
  ['1700', '170'],
  ['2170', '170'],
  ['100170', '170'],
  ['1,170', '170'],
  ['1,000,170', '170'],
  ['170,000', '170'],
  ['170.000', '170'],
  ['170.5', '170'],
  ['0.170', '170'],
  ['1.0170', '170'],
  ['about .170', '170'],
  ['1\u00a0170', '170'],
  ["1'170", '170'],
  ['balance: -170', '170'],
  ['100', '0'],
  ['0.5', '.5'],
  ['version 1.2.0', '1.2'],
  ['112 notes', '12 notes'],
  ['room 120', 'room 12'],
  ['١٢٣', '١٢'],
  ['ferrytimes', 'ferry times'],
  ['anything', ' '],
])('%j does not hold %j', (text, wanted) => {
  expect(containsText(text, wanted)).toBe(false);
});

test('a padded whole number holds only itself', () => {
  fc.assert(
    fc.property(fc.nat(2000), fc.nat(200), fc.nat(9), (shown, wanted, width) => {
      const text = `Order ${String(shown).padStart(width, '0')}.`;
      expect(containsText(text, String(shown))).toBe(true);
      expect(containsText(text, String(wanted))).toBe(shown === wanted);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
