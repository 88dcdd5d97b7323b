import fc from 'fast-check';
import { expect, test } from 'vitest';
import { timeScale } from '../../../daemon/console/app/attempt/time-scale.ts';

test('a scale keeps moments in order, from 0 to 1, whatever folds', () => {
  const pauses = fc.array(fc.constantFrom(0, 1, 900, 20_000, 2_700_000), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(pauses, (lengths) => {
      const moments = lengths.map((_, index) => lengths.slice(0, index + 1).reduce((a, b) => a + b));
      const { place, folds } = timeScale(moments);
      const places = [0, ...moments].map(place);
      expect(folds).toHaveLength(lengths.filter((ms) => ms >= 20_000).length);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect([places[0], places.at(-1)]).toEqual([0, expect.closeTo(moments.at(-1) > 0 ? 1 : 0)]);
    }),
    { seed: 1 },
  );
});
