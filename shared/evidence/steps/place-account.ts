import type { Told } from './account.ts';
import { countBefore, timesOf } from './pages-around.ts';
import type { Seen } from './seen.ts';

/** For each told step, the index of the seen step that it leads to. `steps.length` where it leads to none. */
export function placeAccount(told: Told[], steps: Seen[]): number[] {
  // Many harnesses open the start page before the model is asked anything.
  const opening = steps[0]?.kind === 'navigate' ? 1 : 0;
  const isByAgent = ({ atif }: Told): boolean => atif.source === 'agent';
  const own = told.filter(isByAgent);
  const places = own.every(({ t }) => t !== undefined)
    ? byTime(own, steps, opening)
    : byCount(own, steps, opening);
  let next = 0;
  return told.map((each) => places[isByAgent(each) ? next++ : next] ?? steps.length);
}

/** A product tells of a step either before it acts or afterwards. The reading that explains more steps stands. */
function byTime(told: Told[], steps: Seen[], opening: number): number[] {
  const times = timesOf(steps);
  const done = told.map(({ t = 0 }) => countBefore(times, t));
  const ahead = done.filter((count, index) => (done[index + 1] ?? steps.length) > Math.max(count, opening));
  const behind = done.filter((count, index) => count > Math.max(done[index - 1] ?? 0, opening));
  if (ahead.length >= behind.length) return done;
  const first = (done[0] ?? 0) > opening ? opening : 0;
  return done.map((_, index) => done[index - 1] ?? first);
}

/** With no times, only an account that has as many acts as were seen can be laid beside them. */
function byCount(told: Told[], steps: Seen[], opening: number): number[] {
  const hasCalls = told.some(({ atif }) => atif.tool_calls?.length);
  const acts = told.map(({ atif }) => (hasCalls ? (atif.tool_calls?.length ?? 0) : 1));
  let place = steps.length - acts.reduce((a, b) => a + b, 0);
  if (place !== 0 && place !== opening) return [];
  return acts.map((count) => {
    place += count;
    return place - count;
  });
}
