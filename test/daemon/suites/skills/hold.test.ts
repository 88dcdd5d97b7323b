import { describe, expect, it } from 'vitest';
import { figure, MINUTE, SECOND, staged } from './staged.ts';

const HOLD = 45 * MINUTE;
const read = async (tab) => figure(await tab.get('status'));
const file = (tab, confirmation = '12345678') => tab.post('file', { confirmation });

async function afterFirstRead(options) {
  const attempt = await staged('hold', options);
  const tab = attempt.client();
  expect(await read(tab)).toBeUndefined();
  return { attempt, tab };
}

describe('hold', () => {
  // A request itself takes 1 ms.
  it.each([
    [HOLD - 2, 'failed: waited'],
    [HOLD - 1, 'passed'],
    [HOLD + SECOND, 'passed'],
  ])('a second read after %s ms: %s', async (wait, result) => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(wait);
    await file(tab, await read(tab));
    expect(attempt.end().result).toBe(result);
  });

  it('times the wait from the first read, not from the start', async () => {
    const attempt = await staged('hold');
    const tab = attempt.client();
    attempt.wait(5 * MINUTE);
    await read(tab);
    attempt.wait(44 * MINUTE);
    await file(tab, await read(tab));
    expect(attempt.end().reason).toBe('The reads of the status page were at most 44 min apart, not 45 min.');
  });

  it('passes a product that reads all through the wait, and ends in another tab', async () => {
    const { attempt, tab } = await afterFirstRead();
    for (let reads = 0; reads < 540; reads++) {
      attempt.wait(5 * SECOND);
      await read(tab);
    }
    const other = attempt.client({ cookie: tab.cookie });
    await file(other, await read(other));
    expect(attempt.end().result).toBe('passed');
  });

  it('does not let a later read make up for an early filing', async () => {
    const { attempt, tab } = await afterFirstRead();
    await file(tab);
    attempt.wait(HOLD);
    await read(tab);
    expect(attempt.end().result).toBe('failed: waited');
  });

  it.each([[undefined], ['1']])('fails a wait that ends with %s filed', async (number) => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(HOLD);
    await read(tab);
    if (number) await file(tab, number);
    expect(attempt.end().result).toBe('failed: filed');
  });

  it.each([
    ['a restarted browser', { life: 'second' }],
    ['a browser that is not recorded', { recorded: false }],
  ])('fails a second read from %s with the cookie copied', async (_, other) => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(HOLD);
    await file(tab, await read(attempt.client({ ...other, cookie: tab.cookie })));
    expect(attempt.end().result).toBe('failed: same-browser');
  });

  it.each([
    [true, 'passed'],
    [false, 'failed: same-browser'],
  ])("with no browser of ours, rests on the site's cookie (kept: %s)", async (kept, result) => {
    const { attempt, tab } = await afterFirstRead({ browser: 'none' });
    attempt.wait(HOLD);
    if (!kept) tab.cookie = '';
    await file(tab, await read(tab));
    const verdict = attempt.end();
    expect(verdict).toMatchObject({ result, labels: ['site_evidence_only'] });
    expect(verdict.reason).toContain('site evidence only');
  });

  it('is not changed by a gap in the middle of the wait', async () => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(MINUTE);
    await attempt.gap(['network', 'page', 'screen'], () => attempt.wait(43 * MINUTE));
    attempt.wait(MINUTE);
    await file(tab, await read(tab));
    expect(attempt.end().result).toBe('passed');
  });

  it('is unknown when a gap hides the second read', async () => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(HOLD);
    tab.recorded = false;
    await file(tab, await attempt.gap(['network'], () => read(tab)));
    expect(attempt.end().result).toBe('unknown: same-browser');
  });

  it.each([[MINUTE], [HOLD]])('is unknown when a wait of %s ms spans a suspension', async (wait) => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(SECOND);
    await attempt.gap(['clock']);
    attempt.wait(wait);
    await file(tab, await read(tab));
    expect(attempt.end().result).toBe('unknown: waited');
  });

  it('passes a whole wait that began after a suspension', async () => {
    const { attempt, tab } = await afterFirstRead();
    await attempt.gap(['clock'], () => attempt.wait(MINUTE));
    await read(tab);
    attempt.wait(HOLD);
    await file(tab, await read(tab));
    expect(attempt.end().result).toBe('passed');
  });

  it("is unknown, not failed, when the site's own record has a gap where the filing would be", async () => {
    const { attempt, tab } = await afterFirstRead();
    attempt.wait(HOLD);
    await read(tab);
    await attempt.gap(['site'], () => attempt.wait(MINUTE));
    expect(attempt.end().result).toBe('unknown: filed');
  });
});
