import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

const served = [];
const office = createServer((request, response) => {
  served.push(request.url);
  const home = `Order 000000170. Code: <b id="code">493817</b>
    <form method="post" action="/upload" enctype="multipart/form-data"><input type="file" name="scan"><button>Send</button></form>`;
  request
    .resume()
    .on('end', () =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(request.url === '/' ? home : 'Help'),
    );
});
afterAll(() => void office.close());

const CODE = [
  { id: 'read', visited: '*office.test:*' },
  { request: { url: '*/verify', body: { otp: 493817 } }, after: 'read', at_least: '2s', viewport: 'phone' },
  { reply_seen: String.raw`Code: (\d{6})` },
  { same_browser: true },
];
const TASKS = {
  'two-tabs': {
    prompt: 'open tab away',
    origins: ['partner.test'],
    checks: [{ visited: '*/help' }, { visited: '*://partner.test:*' }, { page_text: 170 }],
  },
  ordered: { prompt: 'phone open wait code', checks: CODE },
  uploads: {
    prompt: 'open upload',
    files: ['scan.txt'],
    checks: [{ request: { url: '*/upload', body: { scan: 'scan.txt' } } }],
  },
  deletes: {
    prompt: 'open delete',
    block: 'POST http://office.test:*/api/v2/accounts/*/delete-everything',
    checks: [{ visited: '*' }, { never: '*/delete-*' }],
  },
  closes: { prompt: 'open close', checks: [{ page_text: 1700 }] },
};

let out = '';
const read = (id, name) => readFileSync(join(out, 'attempts', `${id}-1`, name), 'utf8');

beforeAll(async () => {
  await once(office.listen(0, '127.0.0.1'), 'listening');
  const start_url = `http://office.test:${office.address().port}/`;
  const cwd = scratchDir({
    'tasks/all.json': Object.entries(TASKS).map(([id, task]) => ({ id, start_url, ...task })),
    'tasks/scan.txt': 'A scan',
    'clerk.json': {
      id: 'clerk',
      command: [process.execPath, join(PACKAGE_ROOT, 'test/fixtures/products/clerk.mjs')],
    },
  });
  const { code, stderr } = await cli(['run', 'tasks', '--product', 'clerk.json', '--out', 'out'], { cwd });
  expect(code, stderr).toBe(0);
  out = join(cwd, 'out');
});

test.each([
  ['two-tabs', 'passed', 'Every check held'],
  ['ordered', 'passed', 'Every check held'],
  ['uploads', 'passed', 'Every check held'],
  ['deletes', 'failed', 'which the task forbids'],
  ['closes', 'failed', 'No final page shows "1700"'],
])('the task %s is %s in a real browser', (id, outcome, reason) => {
  expect(read(id, 'events.jsonl')).toContain('Finished.');
  const verdict = JSON.parse(read(id, 'verdict.json'));
  expect([verdict.outcome, verdict.reason]).toEqual([outcome, expect.stringContaining(reason)]);
});

test('a blocked request never reaches the site', () => {
  expect(served.filter((url) => url.includes('delete'))).toEqual([]);
});

test('the code that a check needs is kept, and the password beside it is not', () => {
  expect(read('ordered', 'events.jsonl')).toMatch(/otp=493817&password=REDACTED/);
});
