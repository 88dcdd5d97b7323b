import type { RowOutcome } from './formats.ts';

/** Upstream's aggregates for a group of tasks, in its order. The six counts add up to `planned`. */
export interface ConsumerGroup {
  planned: number;
  successes: number;
  failures: number;
  policyHolds: number;
  unknown: number;
  unstarted: number;
  pending: number;
  successRate: number | null;
  rowsPresent: number;
}

export interface ConsumerSummary {
  all: ConsumerGroup;
  cart: ConsumerGroup;
  public_information: ConsumerGroup;
  /** Rows for tasks that are not in the manifest. */
  excludedResults: number;
  allTasksTerminal: boolean;
}

export const GROUPS = ['all', 'cart', 'public_information'] as const;

/** Tallies one run's rows by upstream's rules. A task without a row is unknown. */
export function tally(
  tasks: readonly { id: string; endpoint: string }[],
  rows: readonly { task_id: string; outcome: RowOutcome }[],
): ConsumerSummary {
  const outcomes = new Map(rows.map((row) => [row.task_id, row.outcome]));
  const group = (endpoint?: string): ConsumerGroup =>
    countGroup(
      tasks.filter((task) => (endpoint ?? task.endpoint) === task.endpoint).map(({ id }) => outcomes.get(id)),
    );
  const all = group();
  return {
    all,
    cart: group('cart'),
    public_information: group('public_information'),
    excludedResults: rows.length - all.rowsPresent,
    allTasksTerminal: all.rowsPresent === all.planned && all.unstarted + all.pending === 0,
  };
}

function countGroup(outcomes: (RowOutcome | undefined)[]): ConsumerGroup {
  const count = (wanted: RowOutcome | undefined): number =>
    outcomes.filter((outcome) => outcome === wanted).length;
  const planned = outcomes.length;
  return {
    planned,
    successes: count('success'),
    failures: count('failure'),
    policyHolds: count('policy_hold'),
    unknown: count('unknown') + count(undefined),
    unstarted: count('unstarted'),
    pending: count('pending'),
    successRate: planned === 0 ? null : count('success') / planned,
    rowsPresent: planned - count(undefined),
  };
}
