import { expect, test } from 'vitest';
import { Deadline } from '../../../daemon/fetch/deadline.ts';

test('work that never yields is broken off', () => {
  const spin = () => {
    for (;;);
  };
  expect(() => new Deadline(50).run(spin)).toThrow('within the time limit');
  expect(new Deadline(60_000).run(() => 7)).toBe(7);
});
