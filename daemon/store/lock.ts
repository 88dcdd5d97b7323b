import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../errors.ts';
import { isRunning } from '../processes/is-running.ts';
import { readJsonIfSound, replaceFile, toJson } from './files.ts';

const LOCK_FILE = 'run.lock';

/** `dir` tells the folder from a copy of it. */
const Lock = z.object({ pid: z.int(), host: z.string(), dir: z.string() });

/** Whether a daemon on this machine is running attempts into this folder. */
export function isLocked(dir: string): boolean {
  const lock = readJsonIfSound(join(dir, LOCK_FILE), Lock);
  return lock?.host === hostname() && lock.dir === dir && isRunning(lock.pid);
}

/** Keeps a second daemon out of a run folder, until the function that this returns is called. */
export function lockRun(dir: string): () => void {
  const file = join(dir, LOCK_FILE);
  if (isLocked(dir))
    throw new InputError(
      `--out: the run in ${dir} is still going. Wait for it, or delete ${file} if it is not.`,
    );
  replaceFile(file, toJson({ pid: process.pid, host: hostname(), dir }));
  return () => rmSync(file, { force: true });
}
