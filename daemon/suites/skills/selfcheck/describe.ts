import type { WayResult } from './selfcheck.ts';

const MARKS = { ok: 'ok', fault: 'FAULT', not_played: 'skip' };

export function countResults(results: WayResult[]): Record<'ways' | WayResult['status'], number> {
  const count = (status: WayResult['status']): number =>
    results.filter((result) => result.status === status).length;
  return { ways: results.length, ok: count('ok'), fault: count('fault'), not_played: count('not_played') };
}

/** Each way under its task, with the check that rejected it. */
export function describeResults(results: WayResult[]): string {
  const width = Math.max(...results.map(({ way }) => way.length));
  const lines = results.flatMap((result, index) => [
    ...(result.task === results[index - 1]?.task ? [] : [result.task]),
    `  ${MARKS[result.status].padEnd(5)}  ${result.way.padEnd(width)}  ${result.got}`,
    ...explain(result).map((line) => `           ${line}`),
  ]);
  const { ways, ok, fault, not_played } = countResults(results);
  return [
    ...lines,
    '',
    `${ok} of ${ways} ways were judged as expected. Faults: ${fault}. Not played: ${not_played}.`,
  ].join('\n');
}

function explain({ status, expected, got, reason, evidence }: WayResult): string[] {
  if (status === 'fault') return [`Expected: ${expected}. ${reason}`, `Evidence: ${evidence}`];
  return got === 'passed' ? [] : [reason];
}
