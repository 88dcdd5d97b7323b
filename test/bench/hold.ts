// What an idle hold adds to the evidence. The soak has the figure for the whole 45 minutes.
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';
import { kilobytesIn, report } from './measure.ts';

async function hold(time: string) {
  const out = scratchDir();
  const { stdout } = await cli([
    'run',
    'skills',
    '--tasks',
    'hold',
    '--product',
    'reference',
    '--hold',
    time,
    '--out',
    out,
    '--json',
  ]);
  if (JSON.parse(stdout).counts.passed !== 1) throw new Error(stdout);
  return kilobytesIn(join(out, 'attempts'));
}

const [short, long] = await Promise.all([hold('2s'), hold('60s')]);
report(
  `A hold of 60 s leaves ${long.toFixed(0)} kB, and one of 2 s ${short.toFixed(0)} kB`,
  '1000 kB',
  long < 1000,
);
