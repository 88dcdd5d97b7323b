import type { EventOf } from '../event.ts';
import type { Evidence } from '../evidence.ts';

type StepEvent = EventOf<'step'>;

/** A navigation is dated this close to its request, and to the input that caused it. */
const SAME_LOAD_MS = 5000;
/** The relay and the browser date their events by different clocks. */
const CLOCKS_APART_MS = 50;

/** Whether the page asked for a navigation that the recorder took for a step. */
export function isPagesOwn(step: StepEvent, steps: StepEvent[], evidence: Evidence): boolean {
  if (step.kind !== 'navigate' || step.scripted) return false;
  return step.how
    ? step.how === 'history' && answersInput(step, evidence)
    : wasRequestedByPage(step, steps, evidence);
}

/**
 * Chromium tells a page that it is going back only within one origin, and does not wait for it to listen.
 * The relay knows better: the product gave input, and did not ask to go back.
 */
function answersInput({ tab, t }: StepEvent, evidence: Evidence): boolean {
  const actions = evidence.all('action').filter((action) => action.tab === tab);
  const input = actions.findLast((action) => action.t < t);
  if (!input || !['click', 'tap', 'key'].includes(input.kind ?? '')) return false;
  const isSince = (other: { t: number }): boolean => other.t >= input.t && other.t < t + CLOCKS_APART_MS;
  return (
    t - input.t < SAME_LOAD_MS &&
    !actions.some((action) => action.kind === 'history' && isSince(action)) &&
    !evidence.all('takeover').some(isSince)
  );
}

/** On a busy machine the recorder hears too late that a page asked for a navigation. Its request still shows it. */
function wasRequestedByPage({ tab, url, t }: StepEvent, steps: StepEvent[], evidence: Evidence): boolean {
  const apart = (other: { t: number }): number => Math.abs(other.t - t);
  const [load] = evidence
    .requests()
    .filter(
      (one) => one.resource === 'document' && one.tab === tab && one.url === url && apart(one) < SAME_LOAD_MS,
    )
    .sort((a, b) => apart(a) - apart(b));
  if (!load) return false;
  if (load.method !== 'GET') return true;
  // A client can name a referrer too, so it counts only after a press that has led nowhere yet.
  const last = steps.findLast((one) => one.tab === tab && one.t < t);
  return (
    (last?.kind === 'click' || last?.kind === 'press') &&
    load.headers.some(({ name, value }) => name.toLowerCase() === 'referer' && value !== '') &&
    !evidence.all('navigation').some((one) => one.tab === tab && one.t > last.t && one.t < t)
  );
}
