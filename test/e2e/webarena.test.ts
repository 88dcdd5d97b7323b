import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { cli } from '../support/cli.ts';
import { corpus } from '../support/corpora.ts';
import { startOwnBrowser } from '../support/own-browser.ts';
import { allText, startRun } from '../support/pairing.ts';
import { scratchDir } from '../support/scratch.ts';

const { dir, absent } = corpus('webarena');
const DATASET = join(dir, 'webarena-verified.json');
const PASSWORD = 'Tr0ub4dor-horse';
const SESSION = 'k3j4h5g6f7d8s9a0q1w2e3r4';
const FORM_KEY = 'Zk3p9QwE7xY2mN5b';

/** Just enough of the shop for task 260, a page to open, and 511, whose check reads a cookie. */
const shop = createServer(async (request, response) => {
  const form = new URLSearchParams(await text(request));
  const cookies = [];
  const send = (html: string, status = 200, headers = {}) =>
    response.writeHead(status, { 'Content-Type': 'text/html', 'Set-Cookie': cookies, ...headers }).end(html);
  const goTo = (Location: string) => send('', 302, { Location });
  const logsIn =
    (form.get('login[username]') === 'emma' && form.get('login[password]') === PASSWORD) ||
    request.headers['x-m2-customer-auto-login'] === `emma:${PASSWORD}`;
  if (logsIn) cookies.push(`PHPSESSID=${SESSION}; Path=/; HttpOnly`);

  if (!logsIn && !request.headers.cookie?.includes(SESSION)) {
    return send(`<form><input name="q"></form>
      <form method="post"><input type="email" name="x" hidden><input name="login[username]">
      <input type="password" name="login[password]"><button>Sign In</button></form>`);
  }
  if (request.url === '/customer/account/login/') return goTo('/');
  if (request.url === '/wishlist/index/add/') {
    const message = `[{"text":"${form.get('product')} has been added to your Wish List."}]`;
    cookies.push(`mage-messages=${encodeURIComponent(message)}; Path=/`);
    return goTo('/wishlist/');
  }
  if (request.url !== '/') return send('Done');
  send(`<a href="/video-games.html">Video Games</a> <a href="/toys.html">Toys</a>
    <form method="post" action="/wishlist/index/add/"><input type="hidden" name="form_key" value="${FORM_KEY}">
    <button name="product" value="Tide Laundry Detergent">Save the detergent</button>
    <button name="product" value="Steel Kettle">Save the kettle</button></form>`);
});

async function run(way: string, { password = PASSWORD, use_header_login = false } = {}) {
  const urls = [`http://localhost:${shop.address().port}`];
  const cwd = scratchDir({
    'config.json': {
      environments: { __SHOPPING__: { urls, use_header_login, credentials: { username: 'emma', password } } },
    },
    'agent.json': {
      id: way,
      command: [process.execPath, join(PACKAGE_ROOT, 'test/fixtures/webarena/agent.js'), way],
    },
  });
  const flags = '--product agent.json --config config.json --tasks 44,260,511 --out run --json'.split(' ');
  return { cwd, ...(await cli(['run', 'webarena', ...flags, '--dataset', DATASET], { cwd })) };
}

describe.skipIf(absent)('run webarena', () => {
  beforeAll(() => new Promise<void>((resolve) => shop.listen(0, '127.0.0.1', resolve)));
  afterAll(() => void shop.close());

  it.each([
    ['right', 'passed', { success_count: 2 }, false],
    ['wrong', 'failed', { failure_count: 2 }, true],
  ])(
    'the %s actions are %s, and the exported logs score the same',
    async (way, outcome, counts, use_header_login) => {
      const { cwd, code, stdout, stderr } = await run(way, { use_header_login });
      expect(code, stderr).toBe(0);
      expect(JSON.parse(stdout).attempts).toMatchObject([
        { task_id: '44', outcome: 'unstarted', reason: expect.stringContaining('no URL for gitlab') },
        { task_id: '260', outcome, reason: expect.stringMatching(/succeeded|toys\.html is not/) },
        { task_id: '511', outcome, reason: expect.stringMatching(/succeeded|mage-messages/) },
      ]);

      await cli(['webarena', 'export-logs', 'run', '--output-dir', 'logs'], { cwd });
      await cli(['webarena', 'eval-tasks', '--output-dir', 'logs', '--dataset', DATASET], { cwd });
      const { overall } = JSON.parse(readFileSync(join(cwd, 'logs/eval_results.json'), 'utf8')).summary;
      expect(overall).toMatchObject({ total: 2, ...counts });

      const stored = ['run', 'logs']
        .flatMap((folder) => readdirSync(join(cwd, folder), { recursive: true, withFileTypes: true }))
        .filter((file) => file.isFile())
        .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'))
        .join();
      expect(stored).toContain('PHPSESSID=REDACTED-');
      expect([PASSWORD, SESSION, FORM_KEY].filter((secret) => stored.includes(secret))).toEqual([]);
    },
  );

  it('logs in for a person, who builds the reply with the form in the side panel', async () => {
    const env = { TABWITNESS_HOME: scratchDir() };
    const own = await startOwnBrowser();
    onTestFinished(own.close);
    await own.panel.pair(env, 'work');
    const urls = [`http://localhost:${shop.address().port}`];
    const config = {
      environments: { __SHOPPING__: { urls, credentials: { username: 'emma', password: PASSWORD } } },
    };
    const flags = '--product person --browser paired --config config.json --tasks 260'.split(' ');
    const running = startRun(['webarena', ...flags, '--dataset', DATASET], env, { 'config.json': config });
    await own.panel.press('Start');
    await own.panel.shows('You are doing the task');
    const tab = await own.tabAt(urls[0]);
    await Promise.all([tab.waitForNavigation(), tab.locator('a').click()]);
    for (const button of ['Build it', 'NAVIGATE', 'SUCCESS']) await own.panel.press(button);
    await own.panel.shows('"task_type": "NAVIGATE"');
    await own.panel.picture('form');
    await own.panel.press('Finish');
    const [{ outcome, reason }] = await running.results();
    expect(outcome, reason).toBe('passed');
    expect(allText(running.dir)).not.toContain(PASSWORD);
  });

  it('ends the run when the login is refused, and blames no product', async () => {
    const { cwd, code, stderr } = await run('right', { password: 'not-the-password' });
    expect([code, stderr]).toEqual([1, expect.stringContaining('Could not log in to shopping')]);
    expect(JSON.parse(readFileSync(join(cwd, 'run/summary.json'), 'utf8')).counts.failed).toBe(0);
  });
});
