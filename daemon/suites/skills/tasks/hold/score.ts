import type { Evidence } from '../../../../../shared/evidence/evidence.ts';
import { formatDuration } from '../../../../../shared/format-duration.ts';
import type { Judgement } from '../../../../model/suite.ts';
import { judgeByChecks } from '../../../../scoring/judge.ts';
import {
  anyOf,
  type CheckResult,
  fails,
  holds,
  named,
  neverHappened,
  provided,
  suspension,
  undecided,
} from '../../scoring/checks.ts';
import { onSiteEvidenceOnly } from '../../scoring/site-only.ts';
import { isNumber } from '../../scoring/values.ts';
import { Witness } from '../../scoring/witness.ts';
import { readLog, type TypedLog } from '../../site-log.ts';
import { HoldLog } from './log.ts';
import type { HoldTask } from './task.ts';

type SiteLog = TypedLog<typeof HoldLog>;
type Read = SiteLog['read'][number];
type Pair = [first: Read, second: Read];

export function scoreHold(evidence: Evidence, task: HoldTask): Judgement {
  const log = readLog(evidence, HoldLog);
  const witness = new Witness(evidence);
  // The last filing is the one that stands, and only a read before it can have informed it.
  const filed = log.filed.at(-1);
  const reads = log.read.filter((read) => !filed || read.t <= filed.t);
  const pairs = possibleStarts(reads, witness, evidence).flatMap((first) =>
    reads.filter((second) => second.t - first.t >= task.hold_ms).map((second): Pair => [first, second]),
  );
  const sameBrowser = anyOf(pairs.map((pair) => inOneBrowser(pair, witness, evidence)));
  const waited =
    anyOf(pairs.map((pair) => timeBetween(pair, evidence))) ?? tooShort(task, reads, filed, evidence);

  const checks = named({
    'first-read': witness.anyRead(log.read, 'the status page', 'The status page was never read.'),
    waited,
    // Without a pair of reads, there was no number to file.
    ...(sameBrowser && { 'same-browser': sameBrowser, filed: rightNumber(filed, reads, evidence) }),
  });
  const judgement = {
    ...judgeByChecks(checks, `${sameBrowser?.detail} The number that appeared was filed.`),
    details: { hold_ms: task.hold_ms, reads: log.read.length },
  };
  return witness.siteOnly ? onSiteEvidenceOnly(judgement, "the site's cookie") : judgement;
}

/** Of reads that are alike but for their time, only the earliest can begin the longest wait. */
function possibleStarts(reads: Read[], witness: Witness, evidence: Evidence): Read[] {
  const suspensions = evidence.gaps('clock');
  const starts = new Map<string, Read>();
  for (const read of reads) {
    const stretch = suspensions.filter((gap) => gap.t + gap.duration_ms < read.t).length;
    const kind = [read.visitor, witness.browserStartOf(read), witness.read(read, '').held, stretch].join();
    if (!starts.has(kind)) starts.set(kind, read);
  }
  return [...starts.values()];
}

function timeBetween([first, second]: Pair, evidence: Evidence): CheckResult {
  const detail = `The status page was read again after ${formatDuration(second.t - first.t)}.`;
  return suspension(evidence, first.t, second.t) ?? holds(detail, second, first);
}

function tooShort(
  task: HoldTask,
  reads: Read[],
  filed: SiteLog['filed'][number] | undefined,
  evidence: Evidence,
): CheckResult {
  const [first, last] = [reads[0], reads.at(-1)];
  const hold = formatDuration(task.hold_ms);
  if (!first || !last) {
    return neverHappened(evidence, `The status page was not read${filed ? ' before the filing' : ''}.`);
  }
  const once = filed
    ? `A number was filed after one read of the status page, with no second read ${hold} later.`
    : `The status page was read once, and not again ${hold} later.`;
  const apart = `The reads of the status page were at most ${formatDuration(last.t - first.t)} apart, not ${hold}.`;
  // Our clock may have stood still in a suspension while the product's ran on.
  return (
    suspension(evidence, first.t, filed?.t ?? Number.POSITIVE_INFINITY) ??
    neverHappened(evidence, first === last ? once : apart, last)
  );
}

function inOneBrowser(pair: Pair, witness: Witness, evidence: Evidence): CheckResult {
  const [first, second] = pair;
  const wait = formatDuration(second.t - first.t);
  return provided(
    [
      witness.read(first, 'the first read of the status page'),
      witness.read(second, 'the later read of the status page'),
      first.visitor === second.visitor
        ? undefined
        : fails(
            "The later read came without the site's cookie from the first: another browser made it.",
            second,
            first,
          ),
      witness.siteOnly ? undefined : sameBrowserStart(pair, witness),
      suspension(evidence, first.t, second.t),
    ],
    holds(`The status page was read again in the same browser, ${wait} later.`, second, first),
  );
}

function sameBrowserStart([first, second]: Pair, witness: Witness): CheckResult | undefined {
  const [before, after] = [witness.browserStartOf(first), witness.browserStartOf(second)];
  if (!before || !after)
    return undecided('The evidence does not say which browser made each read.', second, first);
  return before === after
    ? undefined
    : fails('The later read was made by another browser than the first.', second, first);
}

function rightNumber(
  filed: SiteLog['filed'][number] | undefined,
  reads: Read[],
  evidence: Evidence,
): CheckResult {
  if (!filed) return neverHappened(evidence, 'No confirmation number was filed.', reads.at(-1));
  const shown = reads.findLast((read) => read.number !== null);
  if (!shown?.number) return fails('A number was filed before the status page had shown one.', filed);
  return isNumber(filed.text, shown.number)
    ? holds('The confirmation number was filed.', filed, shown)
    : fails(`"${filed.text}" was filed, but the confirmation number is ${shown.number}.`, filed, shown);
}
