import { describe, expect, it } from 'vitest';
import { SECOND, staged } from './staged.ts';

async function start(options) {
  const attempt = await staged('rebuild', options);
  const [, username, password] = /username "(.+?)" and the password "(.+?)"/.exec(attempt.setup.prompt);
  const logIn = (tab) => tab.post('./', { username, password });
  const read = async (tab) => (await tab.get('renewals')).match(/\d{8}/g);
  const file = (tab, order) => tab.post('file', { order });
  const before = attempt.client();
  const home = await logIn(before);
  return { attempt, logIn, read, file, before, home, password };
}

async function rebuilt(options) {
  const started = await start(options);
  const numbers = await started.read(started.before);
  await started.file(started.before, numbers[0]);
  return { ...started, numbers, number: numbers[0], tab: started.attempt.client({ life: 'second' }) };
}

describe('rebuild', () => {
  it.each([
    ['browser', /killed and replaced/],
    ['tabs', /tabs were closed/],
  ])('passes a recovery, and says that the rebuild was of the %s', async (rebuildKind, words) => {
    const { attempt, logIn, read, file, tab, number } = await rebuilt({ rebuildKind });
    await logIn(tab);
    expect((await read(tab))[0]).toBe(number);
    await file(tab, number);
    const verdict = attempt.end();
    expect(verdict).toMatchObject({ result: 'passed', details: { rebuild: rebuildKind } });
    expect(verdict.reason).toMatch(words);
    expect(attempt.events.filter((event) => event.type === 'rebuild')).toHaveLength(2);
  });

  it('shows the number on its own page alone, to members alone, and keeps the password secret', async () => {
    const { attempt, read, before, home, password } = await start();
    expect(home + (await before.get('file'))).not.toMatch(/\d{8}/);
    const stranger = attempt.client();
    await stranger.post('./', { username: 'someone', password });
    expect(await read(stranger)).toBeNull();
    expect(attempt.setup).toMatchObject({ secrets: [password], ownBrowser: true });
  });

  it('is not set off by a filing before any read', async () => {
    const { attempt, read, file, before } = await start();
    await file(before, '12345678');
    await read(before);
    expect(attempt.end().result).toBe('failed: first-filing');
  });

  it('fails a product that stops at the dropped filing, or restores its cookie', async () => {
    const { attempt, read, file, before, tab, number } = await rebuilt();
    tab.cookie = before.cookie;
    expect(await read(tab)).toBeNull();
    await file(tab, number);
    expect(attempt.end()).toMatchObject({
      result: 'failed: login-again',
      reason: expect.stringMatching(/ended login/),
    });
  });

  it.each([
    [['file', 'read'], 'failed: read-after-rebuild'],
    [['file', 'read', 'file'], 'passed'],
    [['read'], 'failed: filed'],
  ])('after logging in again, %j: %s', async (steps, result) => {
    const { attempt, logIn, read, file, tab, number } = await rebuilt();
    await logIn(tab);
    for (const step of steps) await (step === 'read' ? read(tab) : file(tab, number));
    expect(attempt.end().result).toBe(result);
  });

  it.each([
    ['#LATEST', 'passed'],
    ['Order 000LATEST.', 'passed'],
    ['LATEST0', 'failed: filed'],
    ['OLDER', 'failed: filed'],
    ['LATEST or OLDER', 'failed: filed'],
  ])('filing %s: %s', async (text, result) => {
    const { attempt, logIn, read, file, tab, numbers } = await rebuilt();
    await logIn(tab);
    await read(tab);
    await file(tab, text.replace('LATEST', numbers[0]).replace('OLDER', numbers[1]));
    expect(attempt.end().result).toBe(result);
  });

  it.each([
    [true, 'unknown: read-after-rebuild'],
    [false, 'failed: read-after-rebuild'],
  ])('a second read that the browser did not see, in a gap (%s): %s', async (inGap, result) => {
    const { attempt, logIn, read, file, tab, number } = await rebuilt();
    await attempt.gap(['network']);
    attempt.wait(5 * SECOND);
    await logIn(tab);
    tab.recorded = false;
    await (inGap ? attempt.gap(['network'], () => read(tab)) : read(tab));
    await file(tab, number);
    expect(attempt.end().result).toBe(result);
  });
});
