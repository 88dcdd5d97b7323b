import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { requireBrowser } from '../../daemon/browser/launch/find-browser.ts';
import { cli } from '../support/cli.ts';
import { startLoggingServer } from '../support/logging-server.ts';
import { scratchDir } from '../support/scratch.ts';

const site = await startLoggingServer({
  '/': '<h1>Hello</h1><script>fetch("/data")</script>',
  '/data': 'data',
});
afterAll(() => site.close());

function fakeBrowser(script: string) {
  const path = join(scratchDir({ browser: `#!/bin/bash\n${script}` }), 'browser');
  chmodSync(path, 0o755);
  return { env: { TABWITNESS_BROWSER: path } };
}

test('a branded Chrome, which ignores --load-extension, gets the extension over the pipe', async () => {
  const branded = fakeBrowser(`[ "$1" = --version ] && exec echo 'Google Chrome 156.0.0.0'
    exec ${requireBrowser(process.env)} "\${@/--load-extension/--ignored}"`);
  expect(await cli(['doctor'], branded)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +Extension: it connected/),
  });
});

test('an extension that never connects is explained', async () => {
  const { code, stderr } = await cli(
    ['record', site.origin],
    fakeBrowser(`[ "$1" = --version ] && exec echo 'Google Chrome 1'; sleep 600`),
  );
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/extension did not connect within 25 s.*TABWITNESS_BROWSER/),
  ]);
});

test('a browser that ends at once is explained, in its own words', async () => {
  const { code, stdout } = await cli(['doctor'], fakeBrowser('echo libnss3.so is missing >&2; exit 127'));
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/FAILED Extension: .*exit code 127[\s\S]*libnss3/),
  ]);
});

test('record captures a tab with no task, and ends when the page is quiet', async () => {
  const { code, stdout } = await cli(['record', site.origin]);
  const { entries } = JSON.parse(readFileSync(/HAR: +(.*)/.exec(stdout)[1], 'utf8')).log;
  expect(code).toBe(0);
  expect(entries.map(({ request }) => request.url)).toEqual(
    expect.arrayContaining([`${site.origin}/`, `${site.origin}/data`]),
  );
});
