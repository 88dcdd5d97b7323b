import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { checkShape } from '../../input/check-shape.ts';
import { didYouMean } from '../../input/did-you-mean.ts';
import { readJsonFile } from '../../input/json-file.ts';
import { homeDir } from '../../installation.ts';
import { sha256 } from '../../sha256.ts';
import type { DatasetSource } from './dataset.ts';
import { ensurePinned } from './download.ts';

/** Upstream's own subsets, with the SHA-256 of each file. */
const BUNDLED = new Map([
  ['webarena-verified-hard', '3b0a4df231bb5a0c642215e521c3fa97701a384f52a734dc2db8f617ad0591a7'],
  ['webarena-verified-non-hard', 'b7bd56f4100f503225b5d6098bf2d90dfe8b2d0c3abb0e6eb1d9d6669c507ae5'],
]);

export const TaskIds = z
  .array(z.int())
  .min(1, 'must list at least one task')
  .refine((ids) => new Set(ids).size === ids.length, 'must not repeat a task');

export const Subset = z.strictObject({
  description: z.string().nullable().default(null),
  task_ids: TaskIds,
  checksum: z.string(),
});
export type Subset = z.output<typeof Subset>;

export function checksumOf(ids: number[]): string {
  return sha256(JSON.stringify(ids.toSorted((a, b) => a - b)));
}

export function readSubset(file: string): Subset {
  const subset = checkShape(Subset, readJsonFile(file), file);
  if (subset.checksum !== checksumOf(subset.task_ids)) {
    throw new InputError(
      `${file}: the checksum does not fit task_ids. If you edited them, run subset-recompute-checksum.`,
    );
  }
  return subset;
}

/** Where subsets that the user makes, and downloaded ones, are kept. */
export function ownSubsetFile(name: string, env: NodeJS.ProcessEnv): string {
  return join(homeDir(env), 'webarena', 'subsets', `${name}.json`);
}

export function subsetNames(source: DatasetSource): string[] {
  const files = foldersOf(source).flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []));
  const names = files.filter((file) => file.endsWith('.json')).map((file) => basename(file, '.json'));
  return [...new Set([...BUNDLED.keys(), ...names])].sort();
}

export async function findSubset(name: string, source: DatasetSource): Promise<string> {
  const found = foldersOf(source)
    .map((folder) => join(folder, `${name}.json`))
    .find((file) => existsSync(file));
  if (found) return found;
  const checksum = BUNDLED.get(name);
  if (!checksum)
    throw new InputError(`There is no subset "${name}"; ${didYouMean(name, subsetNames(source))}`);
  const file = ownSubsetFile(name, source.env);
  await ensurePinned({ path: `subsets/${name}.json`, sha256: checksum }, file, source.env);
  return file;
}

/** The ids that `--subset` selects. It takes a name or a file. */
export async function subsetIds(nameOrFile: string, source: DatasetSource): Promise<number[]> {
  const isFile = nameOrFile.endsWith('.json') || basename(nameOrFile) !== nameOrFile;
  return readSubset(isFile ? nameOrFile : await findSubset(nameOrFile, source)).task_ids;
}

/** The user's own folder, then `subsets` beside the dataset, as in a checkout of upstream. */
function foldersOf({ dataset, config, env }: DatasetSource): string[] {
  const file = dataset ?? config?.test_data_file;
  return [dirname(ownSubsetFile('any', env)), ...(file ? [join(dirname(file), 'subsets')] : [])];
}
