import { closeSync, existsSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../../shared/message-of.ts';
import { InputError } from '../../../errors.ts';
import { isFolder } from '../../../input/is-folder.ts';
import { type Config, readConfig } from '../config.ts';
import { Dataset, findDataset } from '../dataset.ts';
import { type Filters, parseTaskIds, taskFilter } from '../filters.ts';
import { subsetIds } from '../subsets.ts';
import { type Batch, summaryFile, summaryText } from './eval-summary.ts';
import { type LoadedTask, loadTask, missingInputs } from './eval-task.ts';
import { identityOf } from './identity.ts';
import { type Level, log, logLine, sourceOf, writeJson } from './output.ts';
import { type TaskFolder, taskFoldersIn } from './task-folders.ts';

export interface EvalOptions extends Filters {
  outputDir: string;
  config?: string;
  dataset?: string;
  taskIds?: string;
  subset?: string;
  dryRun?: boolean;
  strict?: boolean;
  agentResponseTransform?: string;
}

/** Logs are scored in groups: parsing one between two scorings empties the CPU's caches, and triples their cost. */
const GROUP_BYTES = 16 * 1024 * 1024;

type DatasetFor = (config: Config) => Promise<Dataset>;

export async function evalTasks(options: EvalOptions): Promise<void> {
  const { outputDir, strict: isStrict = false } = options;
  const config = readConfig(options.config);
  const datasetFor = datasetCache(options);
  const { folders, skipped } = await chooseFolders(options, config, datasetFor);
  if (options.dryRun) {
    const ids = folders.map(({ id }) => id).sort((a, b) => a - b);
    console.log(logLine('INFO', `Would evaluate ${ids.length} tasks: [${ids.join(', ')}]`));
    return;
  }
  if (!isFolder(outputDir)) throw new InputError(`--output-dir: ${outputDir} is not a folder`);

  const logFile = openSync(join(outputDir, 'eval_log.txt'), 'w');
  const note = (level: Level, message: string): void => {
    writeSync(logFile, `${logLine(level, message)}\n`);
    if (level !== 'INFO' || process.stderr.isTTY) log(level, message);
  };
  const warn = (message: string): void => note('WARNING', message);
  const batch: Batch = { scored: [], unscored: [], skipped };
  const giveUp = (id: number, error: unknown): void => {
    batch.unscored.push(id);
    note('ERROR', `Task ${id} has no result: ${messageOf(error)}`);
  };
  const waiting: (LoadedTask & { id: number })[] = [];
  const scoreWaiting = (): void => {
    for (const { id, score } of waiting.splice(0)) {
      try {
        const scored = score();
        batch.scored.push(scored);
        const line = [`Task ${id}`, scored.status, scored.why].filter(Boolean).join(': ');
        note(scored.status === 'error' ? 'ERROR' : 'INFO', line);
      } catch (error) {
        giveUp(id, error);
      }
    }
  };

  let dataset: Dataset | undefined;
  for (const folder of folders) {
    const ownConfig = join(folder.path, 'run_config.json');
    const hasOwn = options.config === undefined && existsSync(ownConfig);
    // A shared dataset that can't be had is fatal. One that only this folder names is this task's problem.
    if (!hasOwn || options.dataset !== undefined) await datasetFor(config);
    try {
      const taskConfig = hasOwn ? readConfig(ownConfig) : config;
      dataset = await datasetFor(taskConfig);
      const transform = options.agentResponseTransform;
      const loaded = await loadTask(folder, { config: taskConfig, dataset, isStrict, transform, warn });
      waiting.push({ id: folder.id, ...loaded });
    } catch (error) {
      giveUp(folder.id, error);
    }
    if (waiting.reduce((bytes, { traceBytes }) => bytes + traceBytes, 0) > GROUP_BYTES) scoreWaiting();
  }
  scoreWaiting();
  if (folders.length === 0) warn(`There is no task to evaluate in ${outputDir}.`);
  closeSync(logFile);

  dataset ??= await datasetFor(config);
  const summary = summaryFile(batch, identityOf(dataset.checksum, isStrict));
  if (options.taskIds) log('INFO', 'eval_results.json is not written when --task-ids is given.');
  else writeJson(join(outputDir, 'eval_results.json'), summary);
  console.log(summaryText(batch, summary));
}

async function chooseFolders(
  options: EvalOptions,
  config: Config,
  datasetFor: DatasetFor,
): Promise<{ folders: TaskFolder[]; skipped: number[] }> {
  const { outputDir, taskIds } = options;
  const isWanted = taskFilter(options);
  const subset = options.subset ? await subsetIds(options.subset, sourceOf(options, config)) : undefined;
  const named = taskIds ? [...new Set(parseTaskIds(taskIds))] : undefined;
  const all = named?.map((id) => ({ id, path: join(outputDir, String(id)) })) ?? taskFoldersIn(outputDir);
  const inSubset = all.filter(({ id }) => subset?.includes(id) ?? true);
  const incomplete = named ? [] : inSubset.filter((folder) => missingInputs(folder, config).length > 0);
  const absent = named ? [] : (subset ?? []).filter((id) => !all.some((folder) => folder.id === id));
  if (absent.length > 0)
    log('WARNING', `${absent.length} tasks of the subset have no folder, and are not counted.`);

  const dataset = isWanted && (await datasetFor(config));
  const folders = inSubset.filter((folder) => {
    const task = dataset?.find(folder.id);
    return !incomplete.includes(folder) && (!isWanted || (task && isWanted(task)));
  });
  return { folders, skipped: incomplete.map(({ id }) => id) };
}

/** Each task's own configuration may name a dataset, and each is read once. */
function datasetCache(options: EvalOptions): DatasetFor {
  const datasets = new Map<string | undefined, Promise<Dataset>>();
  return (config) => {
    const key = options.dataset ?? config.test_data_file;
    const dataset =
      datasets.get(key) ?? findDataset(sourceOf(options, config)).then((file) => new Dataset(file));
    datasets.set(key, dataset);
    return dataset;
  };
}
