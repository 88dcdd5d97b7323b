import type { AttemptView, EventRow, Frame } from '../../views.ts';

/** The event that decided the verdict, or failing that the last thing shown. */
export function decidingSeq({ verdict, frames, events, running }: AttemptView): number | undefined {
  const { checks } = verdict;
  const deciding =
    checks.find(({ held }) => held === false) ?? checks.find(({ held }) => held === null) ?? checks.at(-1);
  return (running ? undefined : deciding?.events[0]) ?? frames.at(-1)?.seq ?? events.at(-1)?.seq;
}

/** A page that comes this soon after a navigation or a site's answer is taken as its result. */
const RESULT_MS = 3000;

export interface FramesAround {
  before: Frame | undefined;
  after: Frame | undefined;
  usual: 'before' | 'after';
}

/** What the event's tab showed when it happened, and what it showed next. */
export function framesAround(frames: readonly Frame[], event: EventRow): FramesAround {
  const own = frames.filter(({ tab }) => tab === event.tab);
  const candidates = own.length > 0 ? own : frames;
  const isShown = ({ t, seq }: Frame): boolean => t < event.t || (t === event.t && seq <= event.seq);
  const before = candidates.findLast(isShown);
  const after = event.type === 'page' ? undefined : candidates.find((frame) => !isShown(frame));
  const leadsOn = ['navigation', 'site'].includes(event.type) || event.resource === 'document';
  const isResult = after !== undefined && leadsOn && after.t - event.t <= RESULT_MS;
  return { before, after, usual: isResult || !before ? 'after' : 'before' };
}
