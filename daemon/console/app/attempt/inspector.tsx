import type { JSX } from 'preact';

import type { AttemptView, EventRow, EventView, Frame } from '../../views.ts';
import { type Data, useData } from '../data.ts';
import { Link, useAddress, withQuery } from '../navigation.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { BodyText, EventBody } from './body-text.tsx';
import { EventLine, usualView } from './event-line.tsx';
import type { FramesAround } from './moment.ts';
import { NetworkView } from './network-view.tsx';
import { PageView } from './page-view.tsx';

interface Props {
  view: AttemptView;
  requests: Data<EventRow[]>;
  path: string;
  event: EventRow;
  around: FramesAround;
  frame: Frame | undefined;
}

const TABS = {
  screen: 'Screen',
  dom: 'DOM',
  text: 'Text',
  network: 'Network',
  reply: 'Prompt and reply',
  event: 'Event',
};

export function Inspector({ view, requests, path, event, around, frame }: Props): JSX.Element {
  const asked = useAddress().searchParams.get('view') ?? '';
  const tab = Object.hasOwn(TABS, asked) ? asked : usualView(event, view.frames.length > 0);

  const content = (): JSX.Element => {
    if (tab === 'network')
      return (
        <Loaded data={requests}>{(rows) => <NetworkView path={path} requests={rows} event={event} />}</Loaded>
      );
    if (tab === 'reply') return <Exchange view={view} path={path} />;
    if (tab === 'event') return <RawEvent path={`${path}/events/${event.seq}`} />;
    return <PageView path={path} as={tab} event={event} around={around} frame={frame} marks={view.marks} />;
  };
  return (
    <section class="panel inspector" aria-label="The selected moment">
      <p class="line moment" aria-live="polite">
        <EventLine event={event} />
        <span class="small">event {event.seq}</span>
      </p>
      <nav class="tabs" aria-label="Views">
        {Object.entries(TABS).map(([name, label]) => (
          <Link key={name} href={withQuery({ view: name })} current={name === tab}>
            {label} {name === 'network' && !view.unchecked && <span class="small">{view.request_count}</span>}
          </Link>
        ))}
      </nav>
      {content()}
    </section>
  );
}

const MOST_OUTPUTS = 20;

function Exchange({ view, path }: { view: AttemptView; path: string }): JSX.Element {
  const all = (type: EventRow['type']): EventRow[] => view.events.filter((event) => event.type === type);
  const bodies = (events: EventRow[]): JSX.Element | JSX.Element[] =>
    events.length > 0 ? (
      events.map(({ seq }) => <EventBody key={seq} path={`${path}/events/${seq}`} />)
    ) : (
      <p class="soft">None.</p>
    );
  return (
    <div class="reading">
      <h3>Prompt</h3>
      <pre>{view.prompt}</pre>
      <h3>Reply</h3>
      {bodies(all('reply'))}
      <h3>Log</h3>
      {bodies(all('log'))}
      {all('output').map((output, index) => (
        <div key={output.seq}>
          <h3>
            <Link href={withQuery({ event: output.seq, view: 'event' })}>{output.text}</Link>
          </h3>
          {index < MOST_OUTPUTS && bodies([output])}
        </div>
      ))}
    </div>
  );
}

function RawEvent({ path }: { path: string }): JSX.Element {
  return (
    <div class="reading">
      <Loaded data={useData<EventView>(path)}>
        {({ event, bodies }) => (
          <>
            <pre>{JSON.stringify(event, null, 2)}</pre>
            {bodies.body && <BodyText body={bodies.body} path={`${path}/body`} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
