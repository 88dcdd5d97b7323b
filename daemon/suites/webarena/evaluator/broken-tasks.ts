import { fieldOf, isObject } from '../python/json.ts';
import {
  type NetworkCheck,
  networkChecksOf,
  type ResponseCheck,
  type Schema,
  typeOf,
  type WebArenaTask,
} from '../task.ts';

export interface TaskFault {
  fault: string;
  reason: string;
  /** False when even strict mode's verdict says little about the agent. */
  mended_by_strict: boolean;
}

type Finder = (task: WebArenaTask, checks: NetworkCheck[]) => boolean;

/** A broken definition is told by its shape, so an edited or later dataset is judged on what it says. */
const FAULTS: Record<string, [reason: string, isIn: Finder]> = {
  'missing-key-319': [
    'Its expectation omits retrieved_data, so no response passes.',
    (task) => task.eval[0].expected.retrieved_data === undefined,
  ],
  'schema-keys-34-35': [
    'Its schema names other keys than its answer has.',
    (task) => misnamedFields(task.eval[0]).length > 0,
  ],
  'two-final-pages': [
    'Several pages must each be the last one opened.',
    (task, checks) => checks.some((check) => wantsFinalPage(task, check) && rivalsOf(task, check).length > 0),
  ],
  'same-url-twice': [
    'Several requests to one URL must each be the last.',
    (task, checks) =>
      checks.some((check) => !wantsFinalPage(task, check) && rivalsOf(task, check).length > 0),
  ],
  'one-item-list': [
    'It expects a list of one with no schema, which always ends in an error.',
    (_, checks) => checks.some((check) => oneItemLists(check).length > 0),
  ],
  'xhr-as-navigation': [
    'It expects as the last page a URL that pages only fetch.',
    (task, checks) => checks.some((check) => wantsFinalPage(task, check) && describesXhr(check)),
  ],
  'markdown-placeholder': [
    "It expects a site's placeholder as literal text in Markdown.",
    (_, checks) => checks.some(hasPlaceholderInMarkdown),
  ],
  'post-id-placeholder': [
    'It expects a {{name}} that was never filled in.',
    (_, checks) => checks.some(({ expected }) => UNFILLED.test(String(expected.url))),
  ],
  'get-with-body': [
    'It expects a GET with a form body, which no browser sends.',
    (_, checks) => checks.some(({ expected }) => expected.http_method === 'GET' && expected.post_data),
  ],
  'map-home': [
    'It checks only for the page on which it starts, and never says which route is right.',
    (task, checks) => checks.some((check) => leavesRouteUnchecked(task, check)),
  ],
};

/** These never state the right answer, so no rule can supply it. */
const BEYOND_MENDING = ['get-with-body', 'map-home'];

export const UNFILLED = /\{\{\w+\}\}/;

/** What is wrong with the task's own definition. */
export function faultsOf(task: WebArenaTask): TaskFault[] {
  const checks = networkChecksOf(task);
  return Object.entries(FAULTS)
    .filter(([, [, isIn]]) => isIn(task, checks))
    .map(([fault, [reason]]) => ({ fault, reason, mended_by_strict: !BEYOND_MENDING.includes(fault) }));
}

/** The reference looks only at the last navigation for such a check. */
export function wantsFinalPage(task: WebArenaTask, check: NetworkCheck): boolean {
  return typeOf(task) === 'NAVIGATE' && check.expected.http_method === 'GET';
}

/** A page is named by its URL on one of the task's sites. Headers, or a pattern for any host, mean an XHR. */
export function describesXhr({ expected }: NetworkCheck): boolean {
  return expected.headers !== null || String(expected.url).startsWith('^.*');
}

/** The prompt asks for a route from the OSRM service, and the only check is for the start page. */
export function leavesRouteUnchecked(task: WebArenaTask, check: NetworkCheck): boolean {
  const isOnlyCheck = wantsFinalPage(task, check) && networkChecksOf(task).length === 1;
  return isOnlyCheck && check.expected.url === task.start_urls[0] && task.intent.includes('OSRM');
}

/** The task's other checks that the very same request would have to satisfy. */
export function rivalsOf(task: WebArenaTask, check: NetworkCheck): NetworkCheck[] {
  const wantsLast = (other: NetworkCheck): boolean => other.last_event_only && !other.should_not_exist;
  const target = (other: NetworkCheck): string => {
    const { http_method, url, headers } = other.expected;
    return wantsFinalPage(task, other) && !describesXhr(other)
      ? 'page'
      : `${http_method} ${url} ${headers?.referer}`;
  };
  if (!wantsLast(check)) return [];
  return networkChecksOf(task).filter(
    (other) => other !== check && wantsLast(other) && target(other) === target(check),
  );
}

export function oneItemLists({ expected, post_data_schema }: NetworkCheck): string[] {
  return Object.entries(expected.post_data ?? {})
    .filter(
      ([key, value]) =>
        Array.isArray(value) && value.length === 1 && !fieldOf(post_data_schema?.properties, key),
    )
    .map(([key]) => key);
}

/** The answer's keys that its schema lacks, each with the unused schema field in the same place. */
export function misnamedFields({ expected, results_schema }: ResponseCheck): [string, Schema][] {
  const item = expected.retrieved_data?.[0];
  if (!isObject(item)) return [];
  const fields = results_schema.items?.properties ?? {};
  const unknown = Object.keys(item).filter((key) => !Object.hasOwn(fields, key));
  const unused = Object.entries(fields).filter(([key]) => !Object.hasOwn(item, key));
  return unknown.length === unused.length ? unused.map(([, field], at) => [unknown[at] ?? '', field]) : [];
}

function hasPlaceholderInMarkdown({ expected, post_data_schema }: NetworkCheck): boolean {
  return Object.entries(expected.post_data ?? {}).some(
    ([key, value]) =>
      fieldOf(post_data_schema?.properties, key)?.format === 'markdown' &&
      /__[A-Z_]+__\//.test(String(value)),
  );
}
