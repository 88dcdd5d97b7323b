import type { Box, Deed, Point } from '../deed.ts';
import type { EventOf } from '../event.ts';
import type { Evidence } from '../evidence.ts';
import type { ActionKind } from '../kinds/action.ts';
import { isPagesOwn } from './own-navigation.ts';

/** A step, before it is joined to what happened around it. */
export interface Seen extends Deed {
  /** The event that records it. */
  seq: number;
  t: number;
  duration_ms?: number;
  /** How long after `t` the recorder heard of it. Pages and console messages are dated when they are heard of. */
  late_ms?: number;
  tab: string;
  by: 'product' | 'person';
  /** In the CSS pixels of the tab's window. */
  box?: Box;
  point?: Point;
  scrolled?: Point;
}

type Unsigned = Omit<Seen, 'by'>;

/** A page hears of a new size this soon after it was asked for. */
const RESIZE_ECHO_MS = 3000;

/** The steps in the order in which they began. */
export function seenSteps(evidence: Evidence): Seen[] {
  const recorded = recordedSteps(evidence);
  // Evidence from before steps were recorded has only the relay's word for what the product did.
  const actions = evidence.all('action').filter(({ kind }) => kind === 'resize' || recorded.length === 0);
  const asked = [...actions.flatMap((action) => stepOfAction(action, evidence)), ...deviceSteps(evidence)];
  const resizes = [...asked.filter(({ kind }) => kind === 'resize'), ...evidence.all('device')];
  const isEcho = ({ kind, t }: Unsigned): boolean =>
    kind === 'resize' && resizes.some((resize) => Math.abs(t - resize.t) < RESIZE_ECHO_MS);
  const takeovers = evidence
    .all('takeover')
    .filter(({ change }) => change === 'taken' || change === 'handed_back');
  const isPersons = evidence.last('started')?.product === 'person';
  const heard = [...asked, ...recorded.filter((step) => !isEcho(step))];
  return (
    datedBack(heard.sort((a, b) => a.t - b.t || a.seq - b.seq))
      .map((step): Seen => {
        const isTakenOver = takeovers.findLast(({ t }) => t <= step.t)?.change === 'taken';
        return { ...step, by: isPersons || isTakenOver ? 'person' : 'product' };
      })
      // A person runs no script, so those events were the page's own.
      .filter(({ by, scripted }) => !(by === 'person' && scripted))
  );
}

export function heardAt({ t, late_ms = 0 }: Pick<Seen, 't' | 'late_ms'>): number {
  return t + late_ms;
}

/** Dates each step when it began, and so before its requests, as far as the order of the steps allows. */
function datedBack(steps: Unsigned[]): Unsigned[] {
  let previous = 0;
  return steps.map((step) => {
    const late_ms = Math.min(step.late_ms ?? 0, Math.floor(step.t - previous));
    previous = step.t - late_ms;
    return step.late_ms ? { ...step, t: previous, late_ms } : step;
  });
}

function recordedSteps(evidence: Evidence): Unsigned[] {
  const latest = new Map<string, EventOf<'step'>>();
  for (const event of evidence.events)
    if (event.type === 'step') latest.set(`${event.tab} ${event.id}`, event);
  const popups = evidence.all('tab').filter(({ opener }) => opener);
  const loads = evidence.all('navigation').filter(({ url }) => url !== 'about:blank');
  // What a new tab loads first was asked for by the page that opened it.
  const opensPopup = ({ kind, tab, t }: EventOf<'step'>): boolean =>
    kind === 'navigate' &&
    popups.some((popup) => popup.tab === tab) &&
    !loads.some((load) => load.tab === tab && load.t < t);
  const steps = [...latest.values()];
  return steps
    .filter((step) => !opensPopup(step) && !isPagesOwn(step, steps, evidence))
    .map(({ type, at, id, text, ...step }) => ({
      ...step,
      text: evidence.text(text),
    }));
}

const DEEDS: Record<ActionKind, Deed | undefined> = {
  connect: undefined,
  disconnect: undefined,
  download: undefined,
  navigate: { kind: 'navigate' },
  reload: { kind: 'navigate', how: 'reload' },
  history: { kind: 'navigate', how: 'history' },
  click: { kind: 'click' },
  tap: { kind: 'click' },
  type: { kind: 'type' },
  key: { kind: 'press' },
  choose_files: { kind: 'upload' },
  resize: { kind: 'resize' },
};

function stepOfAction(
  { seq, t, tab, kind, point, key, size }: EventOf<'action'>,
  evidence: Evidence,
): Unsigned[] {
  const deed = DEEDS[kind];
  if (!deed || !tab) return [];
  const url =
    deed.kind === 'navigate'
      ? evidence.all('navigation').find((navigation) => navigation.tab === tab && navigation.t >= t)?.url
      : undefined;
  return [{ ...deed, seq, t, tab, url, point, key, size }];
}

/** One switch is recorded for each tab, and a tab that opens later is put on the device without being asked. */
function deviceSteps(evidence: Evidence): Unsigned[] {
  return evidence
    .all('device')
    .filter(
      ({ device, by }, index, all) => by !== 'tabwitness' && device !== (all[index - 1]?.device ?? 'desktop'),
    )
    .map(({ seq, t, tab, device }) => ({ kind: 'resize', seq, t, tab, device }));
}
