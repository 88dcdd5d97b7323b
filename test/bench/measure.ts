import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const median = (values: number[]) => [...values].sort((a, b) => a - b)[values.length >> 1];

export async function timed(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Takes each measure once a round, starting with another each time. The first round only warms up. */
export async function inTurn(rounds: number, measures: Record<string, () => Promise<number>>) {
  const names = Object.keys(measures);
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const [turn] of names.entries()) {
      const name = names[(round + turn) % names.length];
      const value = await measures[name]();
      if (round > 0) samples[name].push(value);
    }
  }
  return samples;
}

/** Prints the median of the rounds' ratios. */
export function compare(what: string, ours: number[], peer: number[], { unit = 'ms', most = undefined }) {
  const ratio = median(ours.map((value, round) => value / peer[round]));
  const figure = (values: number[]) => `${Number(median(values).toPrecision(3))} ${unit}`;
  report(
    `${what}: ${ratio.toFixed(2)}x (${figure(ours)} beside ${figure(peer)})`,
    most && `${most}x`,
    ratio <= most,
  );
}

export function report(finding: string, target?: string, isMet?: boolean) {
  console.log(target ? `${finding}; target ${target}: ${isMet ? 'met' : 'MISSED'}` : finding);
}

export function kilobytesIn(dir: string) {
  const files = readdirSync(dir, { recursive: true }).map((name) => statSync(join(dir, name)));
  return files.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 1000;
}
