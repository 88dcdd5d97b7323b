import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { formatDuration } from '../../../../shared/format-duration.ts';
import { API, type AttemptView, type EventRow, type Frame, type Mark } from '../../views.ts';
import { formatClock } from '../format.ts';
import { Link, useAddress, withQuery } from '../navigation.tsx';
import { Icon } from '../parts/icon.tsx';
import { eventHref } from './event-line.tsx';
import { type Fold, timeScale } from './time-scale.ts';

interface Props {
  view: AttemptView;

  cited: ReadonlyMap<number, string>;
  event: EventRow;
  frame: Frame | undefined;
}

/** Ticks and marks closer than one part in this many are drawn once. */
const TRACK_PARTS = 400;
const FRAMES_AROUND = 40;

export function Timeline({ view, cited, event, frame }: Props): JSX.Element {
  const steps = view.events;
  const isUnfolded = useAddress().searchParams.has('unfold');
  const { scale, folds, ticks, marks } = useMemo(() => {
    // A page that polls its site all through a wait is still waiting.
    const moments = steps.filter(({ type, seq }) => type !== 'site' || cited.has(seq)).map(({ t }) => t);
    const folded = timeScale(moments);
    const scale = isUnfolded ? timeScale(moments, Number.POSITIVE_INFINITY) : folded;
    const part = (t: number): number => Math.round(scale.place(t) * TRACK_PARTS);
    const ticks = new Map(steps.map((step) => [cited.has(step.seq) ? `#${step.seq}` : part(step.t), step]));
    const marks = new Map(
      view.marks.map((mark) => [`${mark.kind} ${part(mark.from)} ${part(mark.to)}`, mark]),
    );
    return { scale, folds: folded.folds, ticks: [...ticks.values()], marks: [...marks.values()] };
  }, [steps, isUnfolded]);
  const span = (from: number, to = from): Record<string, string> => ({
    left: `${scale.place(from) * 100}%`,
    width: `${(scale.place(to) - scale.place(from)) * 100}%`,
  });

  return (
    <section class="panel timeline" aria-label="Timeline">
      <div class="ruler">
        <time>0:00.0</time>
        <div class="track">
          {folds.map(({ from, to }) => (
            <Link
              key={from}
              class="fold"
              style={span(from, to)}
              title={`A wait. Click to ${isUnfolded ? 'fold it up' : 'show it to scale'}.`}
              href={withQuery({ unfold: isUnfolded ? undefined : 1 })}
            >
              {formatDuration(to - from)}
            </Link>
          ))}
          {marks.map(({ kind, seq, from, to, text }) => (
            <Link
              key={seq}
              class={`mark ${kind}`}
              style={span(from, to)}
              title={`${kind}: ${text}`}
              href={eventHref(seq)}
            />
          ))}
          {ticks.map(({ seq, t, text }) => (
            <Link
              key={seq}
              class={cited.has(seq) ? `tick cited ${cited.get(seq)}` : 'tick'}
              style={{ left: `${scale.place(t) * 100}%` }}
              title={`${formatClock(t)} ${text}`}
              href={eventHref(seq)}
              skipped
            />
          ))}
          <span class="playhead" style={span(event.t)} />
        </div>
        <time>{formatClock(steps.at(-1)?.t ?? 0)}</time>
      </div>
      <Filmstrip view={view} folds={folds} marks={marks} frame={frame} />
    </section>
  );
}

function Filmstrip({
  view,
  folds,
  marks,
  frame,
}: Pick<Props, 'view' | 'frame'> & { folds: Fold[]; marks: Mark[] }): JSX.Element | null {
  const strip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const current = strip.current?.querySelector<HTMLElement>('[aria-current]');
    if (!strip.current || !current) return;
    const offset = current.offsetLeft - strip.current.scrollLeft;
    const room = strip.current.clientWidth - current.offsetWidth;
    if (offset < 0 || offset > room) strip.current.scrollLeft += offset - room / 2;
  }, [frame?.seq]);
  if (view.frames.length === 0) return null;

  const at = frame ? view.frames.indexOf(frame) : 0;
  const first = Math.max(0, at - FRAMES_AROUND);
  const frames = view.frames.slice(first, at + FRAMES_AROUND);
  const [earlier, later] = [view.frames[first - 1], view.frames[at + FRAMES_AROUND]];
  const events = `${API}/runs/${view.run.key}/attempts/${view.name}/events`;
  const markCards = marks.map(({ kind, seq, from, text }) => ({
    kind,
    t: from,
    card: (
      <Link key={seq} class={`card ${kind}`} href={eventHref(seq)} title={text}>
        <Icon name={kind === 'takeover' ? 'person' : kind} /> {kind}
      </Link>
    ),
  }));
  const cards: { kind?: string; t: number; card: JSX.Element }[] = [
    ...frames.map((one) => ({
      t: one.t,
      card: (
        <Link key={one.seq} class="frame" href={eventHref(one.seq)} title={one.title} current={one === frame}>
          {one.has_screenshot ? (
            <img src={`${events}/${one.seq}/screenshot`} alt="" loading="lazy" />
          ) : (
            <span class="blank">DOM only</span>
          )}
          <span class="caption">
            <time>{formatClock(one.t)}</time> {one.title}
          </span>
        </Link>
      ),
    })),
    ...markCards,
    ...folds.map(({ from, to }) => ({
      t: (from + to) / 2,
      card: (
        <span key={`fold ${from}`} class="card fold">
          <b>{formatDuration(to - from)}</b> wait
        </span>
      ),
    })),
  ];
  const shown = cards
    .filter(
      ({ t }) => t >= (earlier?.t ?? Number.NEGATIVE_INFINITY) && t <= (later?.t ?? Number.POSITIVE_INFINITY),
    )
    .sort((a, b) => a.t - b.t)
    .filter(({ kind }, index, all) => !kind || kind !== all[index - 1]?.kind);
  const more = (to: Frame | undefined, word: string): JSX.Element | undefined =>
    to && (
      <Link class="card" href={eventHref(to.seq)}>
        {word}
      </Link>
    );
  return (
    <div class="filmstrip" ref={strip}>
      {more(earlier, 'earlier')}
      {shown.map(({ card }) => card)}
      {more(later, 'later')}
    </div>
  );
}
