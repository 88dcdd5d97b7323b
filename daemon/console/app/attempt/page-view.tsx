import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EventOf } from '../../../../shared/evidence/event.ts';
import { formatDuration } from '../../../../shared/format-duration.ts';
import { API, type EventRow, type EventView, type Frame, type Mark } from '../../views.ts';
import { useData } from '../data.ts';
import { Link, withQuery } from '../navigation.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { BodyText } from './body-text.tsx';
import type { FramesAround } from './moment.ts';

interface Props {
  path: string;
  as: string;
  event: EventRow;
  around: FramesAround;
  frame: Frame | undefined;
  marks: Mark[];
}

/** The page at a moment: its screenshot, its DOM or its text. */
export function PageView({ frame, ...props }: Props): JSX.Element {
  return frame ? (
    <RecordedPage {...props} frame={frame} />
  ) : (
    <p class="empty">No page was recorded in this attempt.</p>
  );
}

function RecordedPage({ path, as, event, around, frame, marks }: Props & { frame: Frame }): JSX.Element {
  const framePath = `${path}/events/${frame.seq}`;
  const data = useData<EventView>(framePath);
  const page = data.value?.event.type === 'page' ? data.value.event : undefined;
  const [from, to] = [Math.min(frame.t, event.t), Math.max(frame.t, event.t)];
  const gap = marks.find((mark) => mark.kind === 'gap' && mark.from <= to && mark.to >= from);

  const content = ({ bodies }: EventView): JSX.Element | undefined => {
    if (as === 'text') {
      return (
        <div class="reading">
          <BodyText body={bodies.text} path={`${framePath}/text`} />
        </div>
      );
    }
    if (as === 'dom' || !frame.has_screenshot) return page && <Snapshot path={framePath} page={page} />;

    return (
      <div class="stage">
        <img src={`${API}${framePath}/screenshot`} alt={`Screenshot of ${frame.title}`} />
      </div>
    );
  };
  return (
    <>
      <div class="address">
        <span class="url" title={page?.url}>
          {page?.url}
        </span>
        {page && (
          <span class="small">
            {Math.round(page.viewport.width)} × {Math.round(page.viewport.height)}
          </span>
        )}
        {event.type !== 'page' && (
          <span class="switch">
            {(['before', 'after'] as const).map((side) => {
              const other = around[side];
              return (
                other && (
                  <Link key={side} href={withQuery({ side })} current={other === frame}>
                    {formatDuration(Math.abs(other.t - event.t))} {side}
                  </Link>
                )
              );
            })}
          </span>
        )}
      </div>
      {as === 'screen' && page?.screenshot.missing && (
        <p class="address small">No screenshot ({page.screenshot.missing}), so this is the DOM.</p>
      )}
      {gap && <p class="notice unknown">{gap.text}</p>}
      <Loaded data={data}>{content}</Loaded>
    </>
  );
}

/** The captured DOM at its own width, scaled to fit, in a frame that is allowed nothing. */
function Snapshot({ path, page }: { path: string; page: EventOf<'page'> }): JSX.Element {
  const data = useData<{ html?: string }>(`${path}/dom`);
  const stage = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect));
    if (stage.current) observer.observe(stage.current);
    return () => observer.disconnect();
  }, []);
  const width = page.viewport.width || room.width;
  const scale = Math.min(1, room.width / width) || 1;
  const style = { width: `${width}px`, height: `${room.height / scale}px`, scale: String(scale) };
  return (
    <div class="stage snapshot" ref={stage}>
      <Loaded data={data}>
        {({ html }) =>
          html === undefined ? (
            <p class="empty">No DOM: {page.dom.missing ?? 'its file is lost'}.</p>
          ) : (
            <iframe title="The captured DOM" sandbox="" srcdoc={html} style={style} />
          )
        }
      </Loaded>
    </div>
  );
}
