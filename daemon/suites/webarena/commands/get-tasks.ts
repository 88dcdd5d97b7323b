import { InputError } from '../../../errors.ts';
import { type Config, readConfig } from '../config.ts';
import { Dataset, findDataset } from '../dataset.ts';
import { type Filters, parseTaskIds, taskFilter } from '../filters.ts';
import { formatJson } from '../python/json.ts';
import { SiteUrls } from '../site-urls.ts';
import { subsetIds } from '../subsets.ts';
import type { WebArenaTask } from '../task.ts';
import { log, sourceOf, writeJson } from './output.ts';

export interface GetOptions extends Filters {
  taskIds?: string;
  subset?: string;
  dataset?: string;
  config?: string;
  fields?: string;
  output?: string;
}

export async function datasetGet(options: GetOptions): Promise<void> {
  const tasks = await chooseTasks(options, readConfig(options.config));
  const named = options.fields?.split(',').map((field) => field.trim());
  const isKept = (field: string): boolean =>
    !named || [...named, 'task_id', 'intent_template_id', 'sites'].includes(field);
  const trimmed = (task: object): object =>
    Object.fromEntries(Object.entries(task).filter(([field]) => isKept(field)));
  put(tasks.map(exported).map(trimmed), options.output);
}

export async function agentInputGet(options: GetOptions): Promise<void> {
  const config = readConfig(options.config);
  const inputs = (await chooseTasks(options, config)).map(
    ({ sites, task_id, intent_template_id, ...task }) => {
      const urls = SiteUrls.of(sites, config.environments);
      if (!urls && options.config) {
        log(
          'WARNING',
          `Task ${task_id} keeps its URL templates: configure a URL for ${sites.join(' and ')}.`,
        );
      }
      const start_urls = task.start_urls.map((url) => urls?.render(url) ?? url);
      return { sites, task_id, intent_template_id, start_urls, intent: task.intent };
    },
  );
  put(inputs, options.output);
}

/** A task as upstream writes it out, with even the response's optional keys present. */
export function exported(task: WebArenaTask): object {
  const checks = task.eval.map((check) => {
    if (check.evaluator !== 'AgentResponseEvaluator') return check;
    const { retrieved_data = null, error_details = null } = check.expected;
    return { ...check, expected: { ...check.expected, retrieved_data, error_details } };
  });
  return { ...task, eval: checks };
}

async function chooseTasks(options: GetOptions, config: Config): Promise<WebArenaTask[]> {
  const source = sourceOf(options, config);
  const named = options.taskIds ? parseTaskIds(options.taskIds) : undefined;
  const isWanted = named ? undefined : taskFilter(options);
  const subset = options.subset ? await subsetIds(options.subset, source) : undefined;
  const dataset = new Dataset(await findDataset(source));
  const tasks = (named ?? subset ?? dataset.ids)
    .map((id) => dataset.task(id))
    .filter((task) => (subset?.includes(task.task_id) ?? true) && (isWanted?.(task) ?? true));
  if (tasks.length === 0) throw new InputError('No task matches the filters.');
  return tasks;
}

function put(tasks: object[], file: string | undefined): void {
  if (file === undefined) {
    console.log(formatJson(tasks));
    return;
  }
  writeJson(file, tasks);
  log('INFO', `Wrote ${tasks.length} tasks to ${file}`);
}
