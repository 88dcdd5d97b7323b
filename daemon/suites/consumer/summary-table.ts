import { type ConsumerSummary, GROUPS } from './tally.ts';

const HEADINGS = [
  '',
  'planned',
  'successes',
  'failures',
  'policy holds',
  'unknown',
  'unstarted',
  'pending',
  'success rate',
];

/** A run's aggregates, for a terminal. */
export function summaryTable(summary: ConsumerSummary): string {
  const rows = GROUPS.map((name) => {
    const { planned, successes, failures, policyHolds, unknown, unstarted, pending, successRate } =
      summary[name];
    const rate = successRate === null ? '-' : `${(successRate * 100).toFixed(1)}%`;
    return [
      name,
      ...[planned, successes, failures, policyHolds, unknown, unstarted, pending].map(String),
      rate,
    ];
  });
  const nameWidth = Math.max(...GROUPS.map((name) => name.length));
  const lines = [HEADINGS, ...rows].map((cells) =>
    cells
      .map((cell, column) =>
        column === 0 ? cell.padEnd(nameWidth) : cell.padStart(HEADINGS[column]?.length ?? 0),
      )
      .join('  '),
  );
  const rowless = summary.all.planned - summary.all.rowsPresent;
  return [
    ...lines,
    ...(rowless > 0 ? [`Tasks without a row, counted as unknown: ${rowless}.`] : []),
    ...(summary.excludedResults > 0
      ? [`Rows for tasks outside the manifest, not counted: ${summary.excludedResults}.`]
      : []),
    ...(summary.allTasksTerminal ? [] : ['The run is unfinished, so its rates are lower bounds.']),
  ].join('\n');
}
