import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { webFetchMetadata } from '../../daemon/fetch/answer.ts';
import { scoreWebFetch } from '../../daemon/suites/webfetch/score.ts';
import { PNG, startSite } from '../daemon/fetch/site.ts';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

let site: Awaited<ReturnType<typeof startSite>>;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.stop());

test('a batch prints one line a URL and goes on past failures', async () => {
  const urls = ['/loop', '/image', '/blocked', '/styled'].map((path) => site.url + path);
  const { code, stdout, stderr } = await cli(['fetch', ...urls, '--json', '--out', scratchDir()]);
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(answers.map(({ url, problem }) => [url, problem])).toEqual(
    ['redirect_loop', undefined, 'blocked', undefined].map((problem, index) => [urls[index], problem]),
  );
  expect(PNG.equals(readFileSync(answers[1].files[0].path))).toBe(true);
  expect(stderr).toContain(`${urls[2]}: no content.`);

  const acceptance_contract = {
    version: 1,
    schema: 'named_link',
    minimum_records: 1,
    hosts: ['127.0.0.1'],
    entry_path: '/p/\\d+',
  };
  const task = { id: 'cards', url: urls[3], task_kind: 'structure', acceptance_contract };
  const metadata = { ...webFetchMetadata(answers[3]), links: [] };
  expect(scoreWebFetch(task, answers[3].content, { metadata })).toMatchObject({
    passed: true,
  });
});

test('--main prints the content alone, --fail gates, and --evidence keeps the run', async () => {
  const evidence = scratchDir();
  const flags = ['--main', '--format', 'text', '--fail', '--evidence', evidence];
  const { code, stdout } = await cli(['fetch', `${site.url}/static`, `${site.url}/shell`, ...flags]);
  expect(stdout).toMatch(/^==> \S+static <==\nFerries\n\nThe island ferry[^=]*$/);
  expect(code).toBe(3);
  expect(existsSync(join(evidence, 'run.json'))).toBe(true);
});

test.each([
  [['shop.test/list'], 'Put http:// or https:// before it'],
  [['file:///etc/hostname'], 'not an http or https URL'],
  [['http://shop.test/', '--timeout', '45'], '--timeout'],
  [['http://shop.test/', '--browser', 'none'], 'no tab'],
])('fetch %s is bad usage', async (args, message) => {
  expect(await cli(['fetch', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
