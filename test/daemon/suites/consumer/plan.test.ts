import { expect, test } from 'vitest';
import { plan } from '../../../../daemon/suites/consumer/plan.ts';
import { scratchDir } from '../../../support/scratch.ts';

const task = (id, domain) => ({ id, domain, url: `https://${domain}/`, endpoint: 'cart' });
const MANIFEST = {
  version: 10,
  tasks: [task('a', 'www.kettles.co.uk'), task('b', 'Shop.Kettles.co.uk'), task('c', 'socks.co.uk')],
};

function planWith({ options = {}, prompts = 'id,prompt\na,Go\nb,Go\nz,Go', ...request } = {}) {
  const cwd = scratchDir({ 'm.json': MANIFEST, 'p.csv': prompts });
  return plan({
    cwd,
    browser: 'launch',
    repeat: 1,
    redo: false,
    options: { manifest: 'm.json', prompts: 'p.csv', ...options },
    ...request,
  });
}

test('every task is planned, with eight minutes and its domain as its lane', () => {
  const { tasks, notes, rehearsal } = planWith();
  expect(
    tasks.map(({ lane, timeout_ms, unstartable }) => [lane, timeout_ms, unstartable !== undefined]),
  ).toEqual([
    ['kettles.co.uk', 480_000, false],
    ['kettles.co.uk', 480_000, false],
    ['socks.co.uk', 480_000, true],
  ]);
  expect(notes).toEqual([expect.stringMatching(/left out: z\.$/), expect.stringMatching(/unstarted: c\.$/)]);
  expect(rehearsal).toBe(false);
});

test('another time limit makes a rehearsal', () => {
  expect(planWith({ options: { timeLimit: '20m' } }).rehearsal).toBe(true);
});

test('a paired profile needs the opt-in', () => {
  expect(() => planWith({ browser: 'paired' })).toThrow('--allow-paired');
  expect(planWith({ browser: 'paired', options: { allowPaired: true } }).tasks).toHaveLength(3);
});

test.each([
  [{ redo: true }, '--redo is refused'],
  [{ repeat: 2 }, '--repeat is refused'],
  [{ options: { prompts: undefined } }, 'needs --prompts FILE'],
  [{ prompts: 'id,prompt\nA,Go' }, `its ids look like "A", and the manifest's like "a"`],
])('%j is refused', (request, message) => {
  expect(() => planWith(request)).toThrow(message);
});
