import { join } from 'node:path';
import { z } from 'zod';
import { appendRecord, readRecords } from './files.ts';

const FILE = 'runs.jsonl';

/** Notes where a run is, so that the console finds it outside the home too. */
export function rememberRun(home: string, dir: string): void {
  appendRecord(join(home, FILE), { dir });
}

/** The folders of the runs that were started with this home. Some may since have gone. */
export function knownRuns(home: string): string[] {
  return [...new Set(readRecords(join(home, FILE), z.object({ dir: z.string() })).map(({ dir }) => dir))];
}
