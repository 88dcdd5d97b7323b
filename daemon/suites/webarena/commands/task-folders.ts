import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../../../input/is-folder.ts';

export interface TaskFolder {
  id: number;
  path: string;
}

/** The all-digit folders of a run's output, by id. */
export function taskFoldersIn(dir: string): TaskFolder[] {
  if (!isFolder(dir)) return [];
  return readdirSync(dir)
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ id: Number(name), path: join(dir, name) }))
    .filter(({ path }) => isFolder(path))
    .sort((a, b) => a.id - b.id);
}
