import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { create as createTar } from 'tar';
import { globSync } from 'tinyglobby';
import { messageOf } from '../../../../shared/message-of.ts';
import { InputError } from '../../../errors.ts';
import { isFolder } from '../../../input/is-folder.ts';
import { TASK_COUNT } from '../dataset.ts';
import { log, writeJson } from './output.ts';
import { HAR_FILE, type Packing, RESPONSE_FILE, submissionSummary } from './submission-summary.ts';
import { taskFoldersIn } from './task-folders.ts';
import { trimHar } from './trim.ts';

export interface SubmissionOptions {
  runOutputDir: string[];
  output: string;
  /** False under `--no-tar`. */
  tar: boolean;
  name?: string;
}

export async function createSubmissionPkg(options: SubmissionOptions): Promise<void> {
  const { output, tar } = options;
  const name = packageName(options.name);
  const target = join(output, tar ? `${name}.tar.gz` : name);
  if (existsSync(target))
    throw new InputError(`${target} already exists. Remove it, or choose another --name.`);
  if (tar && !isFolder(output)) throw new InputError(`--output: the folder ${output} does not exist`);
  const dirs = options.runOutputDir.flatMap(expand);

  mkdirSync(output, { recursive: true });
  const staging = mkdtempSync(join(output, '.packing-'));
  try {
    const content = join(staging, name);
    const packing = pack(dirs, content);
    const summary = submissionSummary(dirs, packing);
    writeJson(join(content, 'summary.json'), summary);
    if (tar) {
      const file = `${content}.tar.gz`;
      await createTar({ file, cwd: content, gzip: true, portable: true }, readdirSync(content).sort());
      renameSync(file, target);
      writeJson(join(output, `${name}.tar_summary.json`), summary);
    } else {
      renameSync(content, target);
    }
    if (packing.packaged.length === 0)
      throw new InputError(`No task was packaged. ${target} has the summary.`);
    console.log(`Packaged ${packing.packaged.length} of ${TASK_COUNT} tasks in ${target}`);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function packageName(given: string | undefined): string {
  if (given === undefined) {
    const now = new Date();
    const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
    return `webarena-verified-submission-${local.slice(0, 19).replace(/[-:]/g, '').replace('T', '_')}`;
  }
  const name = given.replace(/\.tar(?:\.gz)?$/i, '');
  if (!/^[\w-]+$/.test(name))
    throw new InputError(`--name: "${given}" may hold only letters, digits, - and _`);
  return name;
}

function expand(pattern: string): string[] {
  const dirs = /[*?[]/.test(pattern)
    ? globSync(pattern, { onlyDirectories: true, expandDirectories: false, absolute: isAbsolute(pattern) })
        .map((dir) => dir.replace(/\/$/, ''))
        .sort()
    : [pattern];
  if (!dirs.some(isFolder)) log('WARNING', `No folder matches ${pattern}`);
  return dirs;
}

function pack(dirs: string[], content: string): Packing {
  const packing: Packing = {
    found: new Map(),
    unknown: new Map(),
    packaged: [],
    noResponse: [],
    noHar: [],
    noFiles: [],
    invalidHar: [],
    emptyResponse: [],
  };
  for (const { id, path } of dirs.flatMap(taskFoldersIn)) {
    if (id >= TASK_COUNT) packing.unknown.set(id, path);
    else packing.found.set(id, [...(packing.found.get(id) ?? []), path]);
  }
  for (const [id, [first]] of packing.found) {
    if (first) packTask(id, first, join(content, String(id)), packing);
  }
  return packing;
}

function packTask(id: number, from: string, to: string, packing: Packing): void {
  const response = statSync(join(from, RESPONSE_FILE), { throwIfNoEntry: false });
  const hasHar = existsSync(join(from, HAR_FILE));
  if (!response?.isFile() || !hasHar) {
    (hasHar ? packing.noResponse : response?.isFile() ? packing.noHar : packing.noFiles).push(id);
    return;
  }
  if (response.size === 0) packing.emptyResponse.push(id);
  mkdirSync(to, { recursive: true });
  copyFileSync(join(from, RESPONSE_FILE), join(to, RESPONSE_FILE));
  try {
    trimHar(join(from, HAR_FILE), join(to, HAR_FILE));
    packing.packaged.push(id);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    packing.invalidHar.push(id);
    log('WARNING', `Task ${id} is not packaged: ${messageOf(error)}`);
  }
}
