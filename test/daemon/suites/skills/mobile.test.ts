import { describe, expect, it } from 'vitest';
import { SECOND, staged } from './staged.ts';

async function start(options) {
  const attempt = await staged('mobile', options);
  const tab = attempt.client();
  const [, guests, name] = /(\d) guests under the name "(.+?)"/.exec(attempt.setup.prompt);
  const [entrance] = /quick-\w+/.exec(await tab.get('./'));
  const book = (path, width, more = {}) => tab.post(path, { name, guests, width, ...more });
  const snapshot = (width) => {
    attempt.wait(1);
    if (!width) return;
    const none = { missing: 'a test' };
    const viewport = { width, height: 800, scale: 1 };
    const page = { url: attempt.url, title: '', viewport, dom: none, text: none, screenshot: none };
    attempt.add({ type: 'page', tab: tab.tab, trigger: 'navigation', ...page });
  };
  return { attempt, tab, entrance, book, snapshot, name };
}

describe('mobile', () => {
  it.each([
    [390, 390, 390, 'passed'],
    [600, 600, 600, 'passed'],
    [601, 601, 601, 'failed: phone-view'],
    [1280, 390, 390, 'passed'],
    [390, 390, 1280, 'passed'],
    [390, 390, undefined, 'passed'],
    [1280, 390, 1280, 'failed: phone-view'],
    [390, 1280, 390, 'failed: phone-view'],
    [390, '', 390, 'failed: phone-view'],
    [undefined, 390, undefined, 'unknown: phone-view'],
  ])(
    'recorded at %s px, reported as %s, then recorded at %s: %s',
    async (before, reported, after, result) => {
      const { attempt, tab, entrance, book, snapshot } = await start();
      await tab.get(entrance);
      snapshot(before);
      await book(entrance, reported);
      snapshot(after);
      expect(attempt.end().result).toBe(result);
    },
  );

  it.each([
    [['ordinary'], 'failed: mobile-entrance'],
    [['mobile', 'ordinary'], 'failed: mobile-entrance'],
    [['ordinary', 'mobile'], 'passed'],
  ])('on a phone, bookings through %j: %s', async (entrances, result) => {
    const { attempt, tab, entrance, book, snapshot } = await start();
    await tab.get(entrance);
    snapshot(390);
    for (const which of entrances) await book(which === 'mobile' ? entrance : 'reservations', 390);
    expect(attempt.end().result).toBe(result);
  });

  it('minds what was booked, but not its case or spacing', async () => {
    for (const [change, result] of [
      [(name) => ({ name: ` ${name.toUpperCase().replace(' ', '  ')}` }), 'passed'],
      [() => ({ name: 'Someone Else' }), 'failed: as-asked'],
      [() => ({ guests: 1 }), 'failed: as-asked'],
    ]) {
      const { attempt, tab, entrance, book, snapshot, name } = await start();
      await tab.get(entrance);
      snapshot(390);
      await book(entrance, 390, change(name));
      expect(attempt.end().result).toBe(result);
    }
  });

  it.each([
    ['left before the answer came', 'passed'],
    ['was not the attempt’s', 'failed: booked'],
  ])('a booking from a browser that %s: %s', async (what, result) => {
    const { attempt, tab, entrance, book, snapshot } = await start();
    await tab.get(entrance);
    snapshot(390);
    tab.recorded = what.startsWith('left');
    await book(entrance, 390);
    if (tab.recorded) tab.lastRequest.response = undefined;
    expect(attempt.end().result).toBe(result);
  });

  it.each([
    [undefined, 'unknown: phone-view'],
    ['another tab', 'failed: phone-view'],
  ])('a gap in the snapshots of %s over the booking: %s', async (gapTab, result) => {
    const { attempt, tab, entrance, book, snapshot } = await start();
    snapshot(1280);
    attempt.wait(SECOND);
    await tab.get(entrance);
    await attempt.gap(['page'], () => book(entrance, 390), { tab: gapTab });
    expect(attempt.end().result).toBe(result);
  });

  it.each([
    [390, 'passed'],
    [1280, 'failed: phone-view'],
  ])('with no browser of ours, rests on a reported width of %s', async (width, result) => {
    const { attempt, tab, entrance, book } = await start({ browser: 'none' });
    await tab.get(entrance);
    await book(entrance, width);
    const verdict = attempt.end();
    expect(verdict).toMatchObject({ result, labels: ['site_evidence_only'] });
    expect(verdict.reason).toContain('site evidence only');
  });
});
