// Time and the daemon's memory over 500 and 5,000 trivial attempts: a command that prints its reply, and no browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';
import { median, report, timed } from './measure.ts';

const PROBE = `const samples = [];
  setInterval(() => samples.push(process.memoryUsage.rss() / 1e6), 100).unref();
  process.on('exit', () => process.argv.includes('run') && require('fs').writeFileSync('memory.json', JSON.stringify(samples)));`;

async function run(attempts: number) {
  const cwd = scratchDir({
    'probe.cjs': PROBE,
    'tasks.json': Array.from({ length: attempts }, (_, n) => ({
      id: `t${n}`,
      prompt: 'Answer.',
      start_url: `http://shop-${n % 50}.test/`,
      checks: [{ reply: 'done' }],
    })),
    'echo.json': { id: 'echo', command: ['echo', 'done'] },
  });
  const args = [
    'run',
    'tasks.json',
    '--product',
    'echo.json',
    '--browser',
    'none',
    '--concurrency',
    '4',
    '--out',
    'out',
  ];
  const ms = await timed(() => cli(args, { cwd, env: { NODE_OPTIONS: `-r ${join(cwd, 'probe.cjs')}` } }));
  const read = (name: string) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
  if (read('out/summary.json').counts.passed !== attempts) throw new Error('Not every attempt passed.');
  const memory = read('memory.json');
  const part = (from: number) => median(memory.slice(from * memory.length, (from + 0.2) * memory.length));
  return { ms, early: part(0.2), late: part(0.75), peak: Math.max(...memory) };
}

const [small, large] = [await run(500), await run(5000)];
const ratio = large.ms / small.ms;
const seconds = ({ ms }) => `${(ms / 1000).toFixed(1)} s`;
report(
  `5,000 attempts beside 500: ${ratio.toFixed(1)}x (${seconds(large)} beside ${seconds(small)})`,
  '12x',
  ratio <= 12,
);
report(
  `The daemon holds ${large.early.toFixed(0)} MB early in the 5,000 and ${large.late.toFixed(0)} MB late (peak ${large.peak.toFixed(0)} MB; with 500, ${small.peak.toFixed(0)} MB)`,
  'within 15%',
  large.late <= 1.15 * large.early,
);
