import type { JSX } from 'preact';
import { byTask } from '../../../report/by-task.ts';
import { formatTime } from '../../../report/wording.ts';
import type { AttemptRow } from '../../views.ts';
import { Link, useAddress, withQuery } from '../navigation.tsx';
import { Labels } from '../parts/outcome.tsx';
import { useSearch } from '../parts/search-box.tsx';

const TASKS_PER_PAGE = 100;

export function stateOf({ running, outcome }: AttemptRow): string {
  return running ? 'running' : outcome;
}

/** Tasks by repeats. A filter keeps the tasks with a matching attempt, and dims their other attempts. */
export function TaskTable(props: {
  run: string;
  attempts: AttemptRow[];
  outcome: string | undefined;
}): JSX.Element {
  const search = useSearch();
  const matches = (attempt: AttemptRow): boolean =>
    (!props.outcome || stateOf(attempt) === props.outcome) &&
    `${attempt.task_id} ${attempt.reason}`.toLowerCase().includes(search);
  const tasks = [...byTask(props.attempts).values()].filter((repeats) => repeats.some(matches));
  const pages = Math.ceil(tasks.length / TASKS_PER_PAGE);
  const page = Math.max(1, Math.min(Number(useAddress().searchParams.get('page')) || 1, pages));
  const href = ({ name }: AttemptRow): string => `/runs/${props.run}/attempts/${name}`;

  const row = (repeats: AttemptRow[]): JSX.Element | undefined => {
    const shown = repeats.filter(matches);
    const telling =
      shown.find(({ outcome }) => outcome === 'failed') ??
      shown.find(({ outcome }) => outcome !== 'passed') ??
      shown[0];
    if (!telling) return undefined;
    const labels = [...new Set(repeats.flatMap((one) => one.labels))].filter(
      (label) => label !== 'rehearsal',
    );
    return (
      <li key={telling.task_id}>
        <Link href={href(telling)} class="task">
          {telling.task_id}
        </Link>
        <span class="repeats">
          {repeats.map((one) => {
            const state = stateOf(one);
            return (
              <Link
                key={one.name}
                href={href(one)}
                class={`cell ${state} ${matches(one) ? '' : 'dim'}`}
                title={one.reason}
              >
                <span class="unseen">
                  {one.task_id}, repeat {one.repeat}: {state}
                </span>
              </Link>
            );
          })}
        </span>
        <span class="reason">
          {repeats.length > 1 && <span class="soft">#{telling.repeat} </span>}
          {telling.reason} <Labels labels={labels} />
          {repeats.some((one) => one.damaged) && <span class="label">damaged</span>}
        </span>
        <span class="small time">{telling.duration_ms !== undefined && formatTime(telling.duration_ms)}</span>
      </li>
    );
  };
  return (
    <>
      <ul class="panel tasks" aria-label="Tasks">
        {tasks.slice((page - 1) * TASKS_PER_PAGE, page * TASKS_PER_PAGE).map(row)}
        {tasks.length === 0 && <li class="empty">No attempt matches.</li>}
      </ul>
      {pages > 1 && (
        <nav class="pager" aria-label="Pages">
          {page > 1 && <Link href={withQuery({ page: page - 1 })}>Previous</Link>}
          <span class="soft">
            Page {page} of {pages}
          </span>
          {page < pages && <Link href={withQuery({ page: page + 1 })}>Next</Link>}
        </nav>
      )}
    </>
  );
}
