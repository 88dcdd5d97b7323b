import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { AttemptView, EventRow } from '../../views.ts';
import { useData } from '../data.ts';
import { Link, navigate, useAddress, useKeys } from '../navigation.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { LongList } from '../parts/long-list.tsx';
import { Checks } from './checks.tsx';
import { EventLine, eventHref } from './event-line.tsx';
import { Inspector } from './inspector.tsx';
import { decidingSeq, framesAround } from './moment.ts';
import { Timeline } from './timeline.tsx';
import { VerdictHead } from './verdict-head.tsx';

export function AttemptPage({ run, name }: { run: string; name: string }): JSX.Element {
  const path = `/runs/${run}/attempts/${name}`;
  const isLive = (view: AttemptView): boolean =>
    view.unchecked || view.running || (view.run.running && view.verdict.outcome === 'unstarted');
  return (
    <div class="attempt">
      <Loaded data={useData(path, isLive)}>{(view) => <Attempt view={view} path={path} />}</Loaded>
    </div>
  );
}

function Attempt({ view, path }: { view: AttemptView; path: string }): JSX.Element {
  const query = useAddress().searchParams;
  const steps = view.events;
  const { bySeq, cited } = useMemo(() => indexEvents(view), [view]);
  const seq = Number(query.get('event')) || decidingSeq(view) || 0;
  // Requests can be most of the evidence, so they are loaded only once they are looked at.
  const wantsRequests = useRef(false);
  wantsRequests.current ||=
    query.get('view') === 'network' || (bySeq.get(seq)?.type ?? 'request') === 'request';
  const requests = useData<EventRow[]>(
    wantsRequests.current ? `${path}/requests` : undefined,
    () => view.running,
  );
  const event =
    bySeq.get(seq) ??
    requests.value?.find((request) => request.seq === seq) ??
    (requests.value && steps.at(-1));
  const around = event && framesAround(view.frames, event);
  const frame =
    around &&
    ((query.get('side') === 'after' && around.after) ||
      (query.get('side') === 'before' && around.before) ||
      around[around.usual]);
  const index = event ? steps.indexOf(event) : -1;
  const nearest = index >= 0 ? index : steps.findLastIndex(({ t }) => t <= (event?.t ?? 0));
  const go = (to: { seq: number } | undefined): void => to && navigate(eventHref(to.seq), { replace: true });
  const frameAt = frame ? view.frames.indexOf(frame) : -1;
  useKeys({
    j: () => go(steps[nearest + 1]),
    k: () => go(steps[index >= 0 ? index - 1 : nearest]),
    ArrowLeft: () => go(view.frames[frameAt - 1]),
    ArrowRight: () => go(view.frames[frameAt + 1]),
  });

  const latest = view.tries.at(-1);
  return (
    <>
      <VerdictHead attempt={view}>
        {view.unchecked && <span class="label unchecked">saved verdict: checking the evidence…</span>}
        {view.tries.length > 1 &&
          view.tries.map((name, at) => (
            <Link
              key={name}
              class="button"
              href={`/runs/${view.run.key}/attempts/${name}`}
              current={name === view.name}
            >
              Try {at + 1}
              {name !== latest && ' (not counted)'}
            </Link>
          ))}
        {view.reviewable && (
          <Link class="button primary" href={`/runs/${view.run.key}/review/${view.name}`}>
            Review
          </Link>
        )}
      </VerdictHead>
      {event && around && (
        <>
          <Timeline view={view} cited={cited} event={event} frame={frame} />
          <div class="workspace">
            <div class="side">
              {!view.running && <Checks checks={view.verdict.checks} events={bySeq} selected={event.seq} />}
              <div class="panel steps">
                <h2>
                  Events{' '}
                  <span class="small">
                    <kbd>j</kbd> <kbd>k</kbd>
                  </span>
                </h2>
                <LongList
                  label="Events"
                  items={steps}
                  selected={nearest}
                  row={(step) => (
                    <Link
                      key={step.seq}
                      class="line"
                      href={eventHref(step.seq)}
                      title={step.text}
                      current={step === event}
                    >
                      <EventLine event={step} />
                      {cited.has(step.seq) && (
                        <span class={`cited ${cited.get(step.seq)}`} title="It decided a check" />
                      )}
                    </Link>
                  )}
                />
              </div>
            </div>
            <Inspector
              view={view}
              requests={requests}
              path={path}
              event={event}
              around={around}
              frame={frame}
            />
          </div>
        </>
      )}
    </>
  );
}

interface Index {
  bySeq: Map<number, EventRow>;
  /** The events that checks name, each with the outcome that it stands for. */
  cited: Map<number, string>;
}

function indexEvents({ events, verdict, running }: AttemptView): Index {
  const cited = new Map<number, string>();
  for (const { held, events: seqs } of running ? [] : verdict.checks) {
    for (const [index, seq] of seqs.entries()) {
      if (held !== true && index === 0) cited.set(seq, held === false ? 'failed' : 'unknown');
      else if (!cited.has(seq)) cited.set(seq, held ? 'passed' : 'unstarted');
    }
  }
  return { bySeq: new Map(events.map((event) => [event.seq, event])), cited };
}
