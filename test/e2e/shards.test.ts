import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

test('three shards, each on a machine of its own, keep each site together and merge to the outcomes of one run', async () => {
  const cases = Array.from({ length: 9 }, (_, n) => ({
    id: `t${n}`,
    url: `http://site-${n % 4}.test/`,
    task_prompt: n % 3 ? 'forty minutes' : 'an hour',
    required_facts: [{ id: 'time', alternatives: ['forty minutes'] }],
  }));
  const cwd = scratchDir({
    'dataset.json': { id: 'own', cases },
    'echo.json': { id: 'echo', command: ['node', '-p', 'process.env.TABWITNESS_PROMPT'] },
  });
  const run = (out, ...flags) =>
    cli(
      [
        'run',
        'webfetch',
        '--dataset',
        'dataset.json',
        '--product',
        'echo.json',
        '--browser',
        'none',
        '--out',
        out,
        ...flags,
      ],
      { cwd },
    );
  const read = (out) => {
    const { counts, attempts } = JSON.parse(readFileSync(join(cwd, out, 'summary.json'), 'utf8'));
    return { counts, outcomes: attempts.map(({ task_id, outcome }) => [task_id, outcome]) };
  };
  const shards = ['1', '2', '3'];
  await Promise.all([run('whole'), ...shards.map((index) => run(index, '--shard', `${index}/3`))]);
  expect((await cli(['merge', ...shards, '--out', 'merged'], { cwd })).code).toBe(0);

  expect(read('whole').counts).toMatchObject({ planned: 9, passed: 6, failed: 3 });
  expect(read('merged')).toEqual(read('whole'));
  const sites = shards.flatMap((shard) => [...new Set(read(shard).outcomes.map(([id]) => id.at(-1) % 4))]);
  expect(sites.sort()).toEqual([0, 1, 2, 3]);
});
