import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The names of the files under `dir` that hold any of the texts. */
export function filesHolding(dir: string, texts: string[]) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => texts.some((text) => readFileSync(file).includes(text)));
}

export function readVerdict(runDir: string, task: string) {
  return JSON.parse(readFileSync(join(runDir, 'attempts', `${task}-1`, 'verdict.json'), 'utf8'));
}
