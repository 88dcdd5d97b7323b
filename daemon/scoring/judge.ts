import type { Evidence } from '../../shared/evidence/evidence.ts';
import type { Check, Label, Verdict } from '../../shared/evidence/verdict.ts';
import { formatDuration } from '../../shared/format-duration.ts';
import { messageOf } from '../../shared/message-of.ts';
import type { Judgement, Suite } from '../model/suite.ts';
import type { Task } from '../model/task.ts';
import type { Account } from './findings.ts';
import { findObstacle, findProvokedCrash } from './obstacles.ts';
import { otherExtensionNotes, refusalNotes } from './refusal-notes.ts';
import { underReplay } from './replayed.ts';

/** A verdict, less what the run adds: which attempt it is, and which scorer judged it. */
export type BareVerdict = Omit<Verdict, 'task_id' | 'repeat' | 'scorer'>;

type Ruling = Omit<Judgement, 'outcome'> & { outcome: Verdict['outcome'] };

/** The rules that hold for every suite, around the suite's own scorer. Pure. */
export function judge(suite: Suite, task: Task, evidence: Evidence): BareVerdict {
  const { outcome, reason, checks, notes = [], labels = [], details } = rule(suite, task, evidence);
  const started = evidence.last('started');
  const [begin, end] = evidence.all('product');
  const personMs = timeTakenOver(evidence);
  return {
    outcome,
    reason,
    checks,
    notes: [
      ...notes,
      ...refusalNotes(evidence),
      ...otherExtensionNotes(evidence),
      ...helpNotes(evidence, personMs),
    ],
    labels: [...new Set([...labels, ...helpLabels(evidence)])],
    duration_ms: begin && end && Math.round(end.t - begin.t),
    person_ms: personMs,
    browser: started && { kind: started.browser.kind, version: started.browser.version },
    capture: started?.capture,
    details,
  };
}

/** One check that failed decides. Otherwise one that can't be told makes it `unknown`. */
export function judgeByChecks(checks: Check[], passedReason: string): Judgement {
  const failed = checks.find((check) => check.held === false);
  if (failed) return { outcome: 'failed', reason: failed.detail, checks };
  const undecided = checks.find((check) => check.held === null);
  if (undecided) return { outcome: 'unknown', reason: undecided.detail, checks };
  if (checks.length === 0) return { outcome: 'unknown', reason: 'The task has no checks.', checks };
  return { outcome: 'passed', reason: passedReason, checks };
}

function rule(suite: Suite, task: Task, evidence: Evidence): Ruling {
  const ended = evidence.last('ended');
  const plain = (outcome: Ruling['outcome'], reason: string): Ruling => ({ outcome, reason, checks: [] });
  if (!ended) return plain('unknown', 'The attempt was interrupted before it ended.');
  // Stop is how a recording ends.
  if (ended.how === 'stopped' && task.open_ended)
    return {
      ...suite.score(suite.task.parse(task), evidence),
      ...plain('stopped', ended.reason ?? ended.how),
    };
  if (ended.how === 'unsupported' || ended.how === 'stopped')
    return plain(ended.how, ended.reason ?? ended.how);
  if (ended.how === 'fault') return plain('unknown', ended.reason ?? 'Tabwitness failed.');

  let judgement: Judgement;
  try {
    judgement = suite.score(suite.task.parse(task), evidence);
  } catch (error) {
    return plain('unknown', `The scorer failed: ${messageOf(error)}`);
  }
  if (
    judgement.outcome !== 'passed' &&
    task.needs_person &&
    evidence.last('takeover')?.change === 'unanswered'
  ) {
    return {
      ...judgement,
      outcome: 'stopped',
      reason: 'The product asked for a person, and nobody answered.',
    };
  }
  // What a suite puts down to us, such as a lost network, is no overrun of the product's.
  if (judgement.isOurFault) return judgement;
  const timed = ended.how === 'timeout' ? overrun(judgement, task, evidence, ended.seq) : judgement;
  return assignBlame(underReplay(timed, task, evidence), evidence);
}

function assignBlame(judgement: Judgement, evidence: Evidence): Judgement {
  const overrule = (held: false | null, { detail, events }: Account): Judgement => ({
    ...judgement,
    outcome: held === null ? 'unknown' : 'failed',
    reason: `${detail} ${judgement.reason}`,
    checks: [{ id: 'undisturbed', held, detail, events }, ...judgement.checks],
  });
  if (judgement.outcome !== 'failed' && judgement.outcome !== 'unknown') return judgement;
  const crash = findProvokedCrash(evidence);
  if (crash)
    return overrule(false, { detail: "The product's script crashed its page.", events: [crash.seq] });
  const obstacle = judgement.outcome === 'failed' && !judgement.isFinal && findObstacle(evidence);
  return obstacle ? overrule(null, obstacle) : judgement;
}

function overrun(judgement: Judgement, task: Task, evidence: Evidence, endSeq: number): Judgement {
  const limit = formatDuration(task.timeout_ms);
  const [suspension] = evidence.gaps('clock');
  const check = suspension
    ? {
        held: null,
        detail: `The limit of ${limit} spans a gap: ${suspension.cause}.`,
        events: [suspension.seq],
      }
    : { held: false, detail: `The product ran out of time (${limit}).`, events: [endSeq] };
  const also = judgement.outcome === 'passed' ? 'Its checks held, but it never finished.' : judgement.reason;
  return {
    ...judgement,
    outcome: suspension ? 'unknown' : 'failed',
    reason: suspension ? check.detail : `${check.detail} ${also}`,
    checks: [{ id: 'in-time', ...check }, ...judgement.checks],
  };
}

function timeTakenOver(evidence: Evidence): number | undefined {
  const takeovers = evidence.all('takeover');
  const holds = takeovers.flatMap((event, index) => {
    const until =
      takeovers.slice(index).find((later) => later.change === 'handed_back') ?? evidence.last('ended');
    return event.change === 'taken' && until ? [until.t - event.t] : [];
  });
  return holds.length > 0 ? Math.round(holds.reduce((sum, ms) => sum + ms)) : undefined;
}

function helpLabels(evidence: Evidence): Label[] {
  if (evidence.last('started')?.product === 'person') return [];
  const taken = evidence.all('takeover').filter((event) => event.change === 'taken');
  const labels: Label[] = taken.length > 0 || evidence.last('help') ? ['helped'] : [];
  return taken.some((event) => event.stand_in) ? [...labels, 'stand_in'] : labels;
}

function helpNotes(evidence: Evidence, personMs: number | undefined): string[] {
  const labels = helpLabels(evidence);
  if (labels.length === 0) return [];
  const who = labels.includes('stand_in') ? 'A scripted stand-in for the person' : 'A person';
  const helps = new Set(evidence.all('help').map((event) => event.what));
  return [
    ...(personMs === undefined ? [] : [`${who} held the tab for ${formatDuration(personMs)}.`]),
    ...(helps.has('device') ? ['The operator used the phone switch.'] : []),
    ...(helps.has('follow_up') ? ['The operator gave a follow-up prompt.'] : []),
  ];
}
