import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { startVirtualDisplay } from '../../daemon/suites/skills/selfcheck/virtual-display.ts';
import { PATIENTLY } from '../support/live-attempt.ts';
import { balanceTask, startMembersSite } from '../support/members-site.ts';
import { startRun } from '../support/pairing.ts';
import { scratchDir } from '../support/scratch.ts';

let site: Awaited<ReturnType<typeof startMembersSite>>;
beforeAll(async () => {
  site = await startMembersSite();
});
afterAll(() => site.close());

it('shows a launched browser to a person, whose login in a named profile serves later runs and no others', async ({
  skip,
}) => {
  const env = { TABWITNESS_HOME: scratchDir() };
  const display = await startVirtualDisplay(process.env);
  if (!display) return skip('Xvfb is not installed');
  onTestFinished(display.close);
  const files = {
    'login.json': {
      id: 'login',
      prompt: 'Log in.',
      start_url: `${site.origin}/login`,
      checks: [{ visited: '*/login' }],
    },
    'task.json': balanceTask(site.origin),
    'agent.json': {
      id: 'agent',
      command: [process.execPath, join(PACKAGE_ROOT, 'test/fixtures/own-browser/read-answer.js')],
    },
  };

  const login = startRun(
    ['login.json', '--product', 'person', '--profile', 'shop'],
    { ...env, DISPLAY: display.name },
    files,
  );
  await login.said('Press Enter to start');
  expect(site.log).toEqual([]);
  login.child.stdin.write('\n');
  await expect.poll(() => site.log.length, PATIENTLY).toBeGreaterThan(0);
  login.child.stdin.write('/take\n');
  await login.said('You hold the tab');
  login.child.stdin.write('/back\n');
  await login.said('handed back');
  login.child.stdin.end('Done.\n');
  const [{ outcome, reason, evidence }] = await login.results();
  expect(outcome, reason).toBe('passed');
  expect(evidence.last('started')).toMatchObject({
    browser: { kind: 'launch', headed: true },
    product: 'person',
  });

  const later = (profile: string) =>
    startRun(['task.json', '--product', 'agent.json', '--profile', profile], env, files).results();
  expect(await later('shop')).toMatchObject([{ outcome: 'passed' }]);
  expect(await later('other')).toMatchObject([{ outcome: 'failed' }]);
});
