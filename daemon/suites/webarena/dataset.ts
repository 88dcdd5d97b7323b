import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { checkShape } from '../../input/check-shape.ts';
import { readJsonFile } from '../../input/json-file.ts';
import { readTextFile } from '../../input/text-file.ts';
import { homeDir } from '../../installation.ts';
import { sha256 } from '../../sha256.ts';
import type { Config } from './config.ts';
import { ensurePinned, PINNED_COMMIT, type PinnedFile } from './download.ts';
import { parseJson } from './python/json.ts';
import { WebArenaTask } from './task.ts';

export const TASK_COUNT = 812;
const PINNED: PinnedFile = {
  path: 'webarena-verified.json',
  sha256: 'd65275660814663375028e9017e1f929e3c38321041b125795e2713b52243d30',
};

export interface DatasetSource {
  /** The value of `--dataset`. */
  dataset?: string;
  config?: Config;
  env: NodeJS.ProcessEnv;
  warn(message: string): void;
}

/** The file named by `--dataset` or `test_data_file`; or else the pinned one, downloaded once. */
export async function findDataset({ dataset, config, env, warn }: DatasetSource): Promise<string> {
  if (dataset !== undefined) return dataset;
  const configured = config?.test_data_file;
  if (configured && existsSync(configured)) return configured;
  if (configured) warn(`test_data_file ${configured} does not exist, so the pinned dataset is used.`);
  const cached = join(homeDir(env), 'cache', 'webarena', PINNED_COMMIT, PINNED.path);
  await ensurePinned(PINNED, cached, env);
  return cached;
}

export class Dataset {
  readonly checksum: string;
  readonly #written = new Map<number, unknown>();

  constructor(readonly file: string) {
    const text = readTextFile(file);
    this.checksum = sha256(readFileSync(file));
    // The pinned file is known to be sound, and to read alike with the quicker parser: a test holds it to that.
    const isPinned = this.checksum === PINNED.sha256;
    const tasks: { task_id: number }[] = isPinned
      ? JSON.parse(text)
      : checkShape(z.array(WebArenaTask), parseJson(text) ?? readJsonFile(file), file);
    for (const task of tasks) {
      if (this.#written.has(task.task_id))
        throw new InputError(`${file}: task ${task.task_id} is there twice`);
      this.#written.set(task.task_id, task);
    }
    if (tasks.length !== TASK_COUNT) {
      throw new InputError(`${file}: it has ${tasks.length} tasks, and WebArena-Verified has ${TASK_COUNT}`);
    }
  }

  get ids(): number[] {
    return [...this.#written.keys()];
  }

  find(id: number): WebArenaTask | undefined {
    return this.#written.has(id) ? WebArenaTask.parse(this.#written.get(id)) : undefined;
  }

  task(id: number): WebArenaTask {
    const task = this.find(id);
    if (!task) throw new InputError(`The dataset has no task ${id}.`);
    return task;
  }
}
