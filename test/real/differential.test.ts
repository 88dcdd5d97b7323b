import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { withTimeLimit } from '../../shared/time-limit.ts';
import { testEnv } from '../support/cli.ts';
import { startDebugBrowser } from '../support/debug-browser.ts';
import { startAttempt } from '../support/live-attempt.ts';
import { startOwnBrowser } from '../support/own-browser.ts';
import { scratchDir } from '../support/scratch.ts';
import { CLIENTS, LIMIT_MS } from './differential/clients.ts';
import { CHANGE_THEIR_TAB, OPERATIONS } from './differential/operations.ts';
import { startSites } from './differential/site.ts';

const site = await startSites();
afterAll(() => site.close());
const file = join(scratchDir({ 'ticket.txt': 'Seat 12' }), 'ticket.txt');
const task = {
  start_url: site.origin,
  origins: [site.otherOrigin, site.secureOrigin],
  files: [file],
  timeout: '30m',
};
const LONG_MS = 15 * 60_000;

/** The operations that differ, each with the row of the table in the docs that says so. */
const LAUNCHED = { 'record a trace': 'Tracing' };
const PAIRED = {
  ...LAUNCHED,
  'send the headers of a typed address': 'Sec-Fetch-Site',
  'be in a place': 'Permissions',
  'use the clipboard': 'Permissions',
  "trust a site's own certificate": 'certificate',
  'be two users': 'contexts',
};

async function perform(name, socketUrl) {
  const client = await CLIENTS[name](socketUrl);
  const pages = async () => (await Promise.all(client.contexts().map((context) => context.pages()))).flat();
  const first = await pages();
  const results = {};
  let page = await client.context.newPage();
  for (const [what, operation] of Object.entries(OPERATIONS)) {
    if (page.isClosed()) page = await client.context.newPage();
    await page.goto(site.origin);
    results[what] = await withTimeLimit(operation({ page, client, site, file }), LIMIT_MS, what).catch(
      (error) => ({ error: error.message }),
    );
    const kept = CHANGE_THEIR_TAB.includes(what) || results[what]?.error ? first : [...first, page];
    for (const one of await pages()) if (!kept.includes(one) && !one.isClosed()) await one.close();
  }
  await client.leave();
  return results;
}

describe.each(Object.keys(CLIENTS))('%s', (name) => {
  let plain: object;
  beforeAll(async () => {
    // As Playwright would launch it: it can't go back to a page from that cache.
    const browser = await startDebugBrowser(['--disable-back-forward-cache', '--screen-info={1920x1080}']);
    plain = await perform(name, browser.socketUrl).finally(browser.stop);
  }, LONG_MS);

  const expectSame = (results, differences) => {
    const docs = readFileSync(join(PACKAGE_ROOT, 'docs/products.md'), 'utf8');
    const same = (all) => Object.entries(all).filter(([what]) => !(what in differences));
    expect(Object.fromEntries(same(results))).toEqual(Object.fromEntries(same(plain)));
    for (const [what, row] of Object.entries(differences)) {
      expect(results[what], what).not.toEqual(plain[what]);
      expect(docs).toMatch(new RegExp(`^\\| [^|]*${row}`, 'm'));
    }
  };

  test('does every operation on a plain Chromium', () => {
    expect(Object.entries(plain).filter(([, result]) => result?.error)).toEqual([]);
  });

  test('gets the same in a launched browser', { timeout: LONG_MS }, async () => {
    const live = await startAttempt(task);
    expectSame(await perform(name, live.cdpWsUrl).finally(() => live.finish()), LAUNCHED);
  });

  test("gets the same in the owner's browser, and leaves no download there", { timeout: LONG_MS }, async ({
    onTestFinished,
  }) => {
    const [userData, downloads, env] = [scratchDir(), scratchDir({ 'link.csv': 'Mine' }), testEnv()];
    mkdirSync(join(userData, 'Default'));
    writeFileSync(
      join(userData, 'Default/Preferences'),
      JSON.stringify({ download: { default_directory: downloads } }),
    );
    const own = await startOwnBrowser({ userData });
    onTestFinished(() => own.close());
    const port = await own.panel.pair(env, 'work');
    await own.browser.disconnect();
    const live = await startAttempt(task, { browser: 'paired' }, env, port);
    const results = await perform(name, live.cdpWsUrl).finally(() => live.finish());
    expect(readdirSync(downloads)).toEqual(['link.csv']);
    expectSame(results, PAIRED);
  });
});
