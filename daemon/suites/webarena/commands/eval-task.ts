import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../errors.ts';
import type { Config } from '../config.ts';
import type { Dataset } from '../dataset.ts';
import { faultsOf, type TaskFault } from '../evaluator/broken-tasks.ts';
import { type Disagreement, disagreementWith } from '../evaluator/disagreement.ts';
import { evaluate, localDay, unjudged } from '../evaluator/evaluate.ts';
import { firstProblemOf, type Status, type TaskResult } from '../evaluator/result.ts';
import { REFERENCE, STRICT } from '../evaluator/rules.ts';
import { float, formatJson } from '../python/json.ts';
import { SiteUrls } from '../site-urls.ts';
import type { Site } from '../task.ts';
import { loadTrace } from '../trace.ts';
import { identityOf } from './identity.ts';
import { checkTransform, readResponse, transformResponse } from './read-response.ts';
import type { TaskFolder } from './task-folders.ts';

export interface Scoring {
  config: Config;
  dataset: Dataset;
  isStrict: boolean;
  transform: string | undefined;
  warn(message: string): void;
}

/** What the summary needs to know of one task. */
export interface Scored {
  id: number;
  sites: Site[];
  status: Status;
  /** Why it did not succeed. */
  why: string | undefined;
  faults: TaskFault[];
  disagreement?: Disagreement;
  wasDenied?: boolean;
  wasTransformed?: boolean;
}

export function missingInputs({ path }: TaskFolder, config: Config): string[] {
  return [config.agent_response_file_name, config.trace_file_name].filter(
    (name) => !existsSync(join(path, name)),
  );
}

/** Scores one folder and writes its result file. It throws when, as upstream, it leaves no result. */
export async function evalTask(folder: TaskFolder, scoring: Scoring): Promise<Scored> {
  const { config, dataset, isStrict } = scoring;
  const missing = missingInputs(folder, config);
  if (missing.length > 0) throw new InputError(`${folder.path} has no ${missing.join(' and no ')}`);
  if (scoring.transform !== undefined) checkTransform(scoring.transform);

  const { result, ...noticed } = await judge(folder, scoring).catch((error) => ({
    result: unjudged(folder.id, dataset.find(folder.id), error),
    faults: [],
  }));
  const written = {
    ...result,
    score: float(result.score),
    evaluators_results: result.evaluators_results.map((one) => ({ ...one, score: float(one.score) })),
    ...identityOf(dataset.checksum, isStrict),
    task_faults: isStrict && noticed.faults.length > 0 ? noticed.faults : undefined,
  };
  writeFileSync(join(folder.path, config.eval_result_file_name), `${formatJson(written)}\n`);
  return {
    id: folder.id,
    sites: result.sites,
    status: result.status,
    why: firstProblemOf(result),
    ...noticed,
  };
}

type Judged = { result: TaskResult } & Omit<Scored, 'id' | 'sites' | 'status' | 'why'>;

async function judge(
  { id, path }: TaskFolder,
  { config, dataset, isStrict, transform, warn }: Scoring,
): Promise<Judged> {
  const task = dataset.task(id);
  const responseFile = join(path, config.agent_response_file_name);
  const text = readResponse(responseFile);
  const response = transform === undefined ? text : transformResponse(transform, responseFile, text, warn);
  const requests = await loadTrace(join(path, config.trace_file_name), task);
  const { environments } = config;
  if (!SiteUrls.of(task.sites, environments)) {
    warn(`Task ${id}: no URL is configured for ${task.sites.join(' or ')}, so it is guessed from the trace.`);
  }
  const log = { task, response, requests, environments, today: localDay(new Date()) };
  const { result } = evaluate(log, isStrict ? STRICT : REFERENCE);
  return {
    result,
    faults: faultsOf(task),
    disagreement: isStrict ? undefined : disagreementWith(result.status, log),
    wasDenied: /permission[_ ]denied|access denied/i.test(text),
    wasTransformed: typeof response !== 'string',
  };
}
