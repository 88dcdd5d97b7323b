import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import puppeteer from 'puppeteer-core';
import { expect, it, onTestFinished, vi } from 'vitest';
import which from 'which';
import { extensionDir } from '../../daemon/installation.ts';
import { PATIENTLY } from '../support/live-attempt.ts';
import { balanceTask, PRIVATE_WORDS, SESSION, startMembersSite } from '../support/members-site.ts';
import { panelOf } from '../support/own-browser.ts';
import { allText, startRun } from '../support/pairing.ts';
import { scratchDir } from '../support/scratch.ts';

const executablePath = which.sync('firefox-esr', { nothrow: true });
if (!executablePath) console.warn('Skipping the Firefox test: firefox-esr is not installed.');

it.skipIf(!executablePath)(
  'pairs Firefox, and records a manual attempt in it',
  { timeout: 300_000 },
  async () => {
    const env = { TABWITNESS_HOME: scratchDir() };
    const site = await startMembersSite();
    // Firefox sends all but loopback traffic to its proxy, and this one passes nothing on.
    const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    const uuid = randomUUID();
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      timeout: 120_000,
      args: ['--remote-allow-system-access'],
      extraPrefsFirefox: {
        'extensions.webextensions.uuids': JSON.stringify({ 'tabwitness@localhost': uuid }),
        'network.proxy.type': 1,
        'network.proxy.socks': '127.0.0.1',
        'network.proxy.socks_port': proxy.address().port,
        'network.proxy.socks5_remote_dns': true,
        'network.proxy.failover_direct': false,
        'network.proxy.allow_bypass': false,
      },
    });
    onTestFinished(async () => {
      await browser.close();
      site.close();
      proxy.close();
    });
    await browser.installExtension(extensionDir('firefox'));
    await (await browser.newPage()).goto(`${site.origin}/login`);
    await (await browser.newPage()).goto(`${site.otherOrigin}/private`);

    // The sidebar can't be reached from outside, so its page is opened in a tab. That load is never reported.
    const page = await browser.newPage();
    page.goto(`moz-extension://${uuid}/sidepanel.html`).catch(() => {});
    const panel = panelOf(page);
    await panel.shows('Pair this profile');
    await panel.pair(env, 'fox');

    const files = { 'task.json': balanceTask(site.origin), 'p.json': { id: 'agentic', kind: 'manual' } };
    const run = startRun(['task.json', '--product', 'p.json', '--browser', 'paired:fox'], env, files);
    expect(await panel.prompt()).toBe(files['task.json'].prompt);
    await panel.press('Start');
    await panel.shows('Your account');
    await page.evaluate(
      (url) => globalThis.browser.tabs.create({ url, active: false }),
      `${site.origin}/timetable`,
    );
    await panel.shows('Ferry timetable');
    // Firefox gives keys only to the window that has the focus.
    await page.evaluate(async () => {
      const { windows } = globalThis.browser;
      await windows.update((await windows.getCurrent()).id, { focused: true });
    });
    await panel.press('Phone');
    const narrowest = () =>
      page.evaluate(async () =>
        Math.min(...(await globalThis.browser.windows.getAll()).map(({ width }) => width)),
      );
    await vi.waitFor(async () => expect(await narrowest()).toBeLessThanOrEqual(600), PATIENTLY);
    await panel.reply('4172 points');

    const [{ outcome, reason, evidence }] = await run.results();
    expect(outcome, reason).toBe('passed');
    expect(evidence.last('started')).toMatchObject({
      capture: 'light',
      browser: { version: expect.stringContaining('Firefox') },
    });
    expect(evidence.requests().map(({ url }) => url)).toEqual(
      expect.arrayContaining([`${site.origin}/account`, `${site.origin}/timetable`]),
    );
    const stored = allText(run.dir);
    expect(['leaves at dusk', SESSION, PRIVATE_WORDS].map((text) => stored.includes(text))).toEqual([
      true,
      false,
      false,
    ]);

    const refused = await startRun(
      ['task.json', '--product', 'reference', '--browser', 'paired:fox'],
      env,
      files,
    ).done;
    expect(refused).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('can only run a manual product'),
    });
  },
);
