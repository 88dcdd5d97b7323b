import { z } from 'zod';
import { messageOf } from '../../../../shared/message-of.ts';
import { InputError } from '../../../errors.ts';
import { checkShape } from '../../../input/check-shape.ts';
import { readJsonFile } from '../../../input/json-file.ts';
import { readConfig } from '../config.ts';
import { Dataset, type DatasetSource, findDataset } from '../dataset.ts';
import {
  checksumOf,
  findSubset,
  ownSubsetFile,
  readSubset,
  Subset,
  subsetNames,
  TaskIds,
} from '../subsets.ts';
import { exported } from './get-tasks.ts';
import { log, logLine, sourceOf, writeJson } from './output.ts';

interface Which {
  name?: string;
  path?: string;
  dataset?: string;
}

export async function subsetsLs(options: { dataset?: string }): Promise<void> {
  const source = sourceOf(options);
  for (const name of subsetNames(source)) {
    say(name);
    try {
      const file = await findSubset(name, source);
      const { description, task_ids } = readSubset(file);
      say(`  Description: ${description ?? '(none)'}`, `  Tasks: ${task_ids.length}`, `  Path: ${file}`);
    } catch (error) {
      console.log(logLine('WARNING', `  Error: ${messageOf(error)}`));
    }
  }
}

export async function subsetExport(options: Which & { output: string; config?: string }): Promise<void> {
  const source = sourceOf(options, readConfig(options.config));
  const { task_ids } = readSubset(await fileOf(options, source));
  const dataset = new Dataset(await findDataset(source));
  const tasks = task_ids.map((id) => exported(dataset.task(id)));
  writeJson(options.output, tasks);
  log('INFO', `Exported ${tasks.length} tasks to ${options.output}`);
}

const IdOrTask = z.union([z.int(), z.object({ task_id: z.int() }).transform(({ task_id }) => task_id)], {
  error: 'must be a task id, or an object with task_id',
});

export function subsetsCreate(options: { src: string; name: string; desc?: string; dataset?: string }): void {
  const { src, name } = options;
  if (!/^[^/\\]+$/.test(name)) throw new InputError(`--name: "${name}" must be a file name, with no folder`);
  if (subsetNames(sourceOf(options)).includes(name))
    throw new InputError(`The subset "${name}" already exists.`);
  const ids = checkShape(z.array(IdOrTask).pipe(TaskIds), readJsonFile(src), src);
  const file = ownSubsetFile(name, process.env);
  writeJson(file, { description: options.desc ?? null, task_ids: ids, checksum: checksumOf(ids) });
  say(`Created subset '${name}':`, `  Tasks: ${ids.length}`, `  File: ${file}`);
}

export async function subsetRecomputeChecksum(options: Which): Promise<void> {
  const file = await fileOf(options, sourceOf(options));
  const subset = checkShape(Subset.partial({ checksum: true }), readJsonFile(file), file);
  const checksum = checksumOf(subset.task_ids);
  if (checksum !== subset.checksum) writeJson(file, { ...subset, checksum });
  say(`Old: ${subset.checksum ?? '(none)'}`, `New: ${checksum}`, `File: ${file}`);
}

async function fileOf({ name = '', path }: Which, source: DatasetSource): Promise<string> {
  return path ?? findSubset(name, source);
}

/** Upstream logs these lines, and they are the command's result, so they go to standard output. */
function say(...lines: string[]): void {
  for (const line of lines) console.log(logLine('INFO', line));
}
