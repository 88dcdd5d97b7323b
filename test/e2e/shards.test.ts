import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

const FACT = 'forty minutes';
const errands = Array.from({ length: 9 }, (_, n) => ({
  id: `t${n}`,
  url: `http://host-${n}.site-${n % 4}.test/`,
  prompt: n % 3 ? FACT : 'an hour',
}));
const FILES = {
  'tasks.json': errands.map(({ id, url, prompt }) => ({
    id,
    prompt,
    start_url: url,
    checks: [{ reply: FACT }],
  })),
  'dataset.json': {
    id: 'own',
    cases: errands.map(({ id, url, prompt }) => ({
      id,
      url,
      task_prompt: prompt,
      required_facts: [{ id: 'time', alternatives: [FACT] }],
    })),
  },
  'echo.json': { id: 'echo', command: ['node', '-p', 'process.env.TABWITNESS_PROMPT'] },
};

test.each(['tasks.json', 'webfetch --dataset dataset.json'])(
  'three shards of %s keep each site together, and merge to the outcomes of one run',
  async (suite) => {
    const cwd = scratchDir(FILES);
    const tabwitness = (line) => cli(line.split(' '), { cwd });
    const run = (flags) => tabwitness(`run ${suite} --product echo.json --browser none ${flags}`);
    const read = (out) => {
      const { counts, attempts } = JSON.parse(readFileSync(join(cwd, out, 'summary.json'), 'utf8'));
      return {
        counts,
        rows: attempts.map(({ task_id, dir, outcome, reason }) => [task_id, dir, outcome, reason]),
      };
    };
    const shards = ['1', '2', '3'];
    await Promise.all([
      run('--out whole'),
      ...shards.map((index) => run(`--out ${index} --shard ${index}/3`)),
    ]);
    expect(await tabwitness('merge 1 2 3 --out merged')).toMatchObject({ code: 0 });

    expect(read('whole').counts).toMatchObject({ planned: 9, passed: 6, failed: 3 });
    expect(read('merged')).toEqual(read('whole'));
    const sites = shards.flatMap((shard) => [...new Set(read(shard).rows.map(([id]) => id.at(-1) % 4))]);
    expect(sites.sort()).toEqual([0, 1, 2, 3]);
    expect(await tabwitness('merge whole merged --out twice')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('duplicate attempt'),
    });
  },
);
