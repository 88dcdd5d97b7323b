import { join } from 'node:path';
import { expect } from 'vitest';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { cli } from './cli.ts';
import { scratchDir } from './scratch.ts';

type Options = {
  task: object;
  product?: object;
  args?: string[];
  flags?: string[];
  env?: Record<string, string>;
};

/** Runs a script from `fixtures/recorder` as the product on one task, which it must pass. */
export async function recordedRun(script: string, { task, product, args = [], flags = [], env }: Options) {
  const command = [process.execPath, join(PACKAGE_ROOT, 'test/fixtures/recorder', script), ...args];
  const cwd = scratchDir({
    'task.json': { id: 'task', prompt: 'Do it.', ...task },
    'product.json': { id: 'script', kind: 'command', command, capabilities: {}, ...product },
  });
  const { stdout, stderr } = await cli(
    ['run', 'task.json', '--product', 'product.json', '--out', 'run', '--json', ...flags],
    { cwd, env },
  );
  const [attempt] = JSON.parse(stdout || '{}').attempts ?? [];
  expect(attempt, `${stderr}${attempt?.reason}`).toMatchObject({ outcome: 'passed' });
  return { runDir: join(cwd, 'run'), attemptDir: join(cwd, 'run', attempt.dir), output: stdout + stderr };
}
