import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { appendRecord, readRecords } from '../store/files.ts';
import { RUN_FILE, sha256 } from '../store/run-file.ts';

/** In the home: the run folders that lie elsewhere. */
const ELSEWHERE_FILE = 'runs-elsewhere.jsonl';
const Elsewhere = z.object({ dir: z.string() });

/** The folders that the console shows, by key. No URL can name any other. */
export function knownRuns(home: string): Map<string, string> {
  const runs = join(home, 'runs');
  const dirs = [
    ...(existsSync(runs) ? readdirSync(runs).map((name) => join(runs, name)) : []),
    ...readRecords(join(home, ELSEWHERE_FILE), Elsewhere).map(({ dir }) => dir),
  ].filter((dir) => existsSync(join(dir, RUN_FILE)));
  return new Map(dirs.map((dir) => [runKey(dir), realpathSync(dir)]));
}

/** Makes the console show a run folder from now on. Returns its key. */
export function rememberRun(home: string, dir: string): string {
  const key = runKey(dir);
  if (!knownRuns(home).has(key)) {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    appendRecord(join(home, ELSEWHERE_FILE), { dir: realpathSync(dir) });
  }
  return key;
}

/** By folder, because a copy of a run has the same id. */
export function runKey(dir: string): string {
  return sha256(realpathSync(dir)).slice(0, 12);
}
