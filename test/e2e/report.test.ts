import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

const saying = (reply) => ({ id: 'parrot', command: ['node', '-e', `console.log('${reply}')`] });
const task = (id) => ({ id, prompt: id, start_url: `http://${id}.test/`, checks: [{ reply: id }] });
const cwd = scratchDir({
  'tasks.json': ['tea', 'toast', 'jam'].map(task),
  'other.json': task('soup'),
  'good.json': saying('tea and toast'),
  'worse.json': saying('tea'),
});
const tabwitness = (line) => cli(line.split(' '), { cwd });
const run = (flags, tasks = 'tasks.json') => tabwitness(`run ${tasks} --browser none ${flags}`);
const readJson = (path) => JSON.parse(readFileSync(join(cwd, path), 'utf8'));

const whole = await run('--product good.json --out whole --min-pass-rate 60%');

test('run and report exit 3 below a pass rate or on a regression, with the report written', async () => {
  expect(whole).toMatchObject({ code: 0 });
  const worse = await run('--product worse.json --out worse --baseline whole');
  expect(worse).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('toast: was 1 passed; now 1 failed'),
  });
  expect(existsSync(join(cwd, 'worse/report.html'))).toBe(true);

  const report = await tabwitness('report whole worse --min-pass-rate 60% --json');
  expect(report).toMatchObject({ code: 3, stderr: expect.stringContaining('1 of 3 passed') });
  expect(JSON.parse(report.stdout)).toEqual(readJson('tabwitness-report/report.json'));
  expect(readdirSync(join(cwd, 'tabwitness-report'))).toHaveLength(6);
});

test('a baseline that does not fit is refused before any attempt', async () => {
  expect(await run('--product good.json --out never --baseline whole', 'other.json')).toMatchObject({
    code: 2,
  });
  expect(existsSync(join(cwd, 'never'))).toBe(false);
});
