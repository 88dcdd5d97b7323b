import type { JSX } from 'preact';
import type { LiveAttempt } from '../../views.ts';
import type { Data } from '../data.ts';
import { Link, useTitle } from '../navigation.tsx';
import { Icon } from '../parts/icon.tsx';
import { Loaded } from '../parts/loaded.tsx';

export function TakeoversPage({ takeovers }: { takeovers: Data<LiveAttempt[]> }): JSX.Element {
  useTitle('Takeovers');
  return (
    <div class="column">
      <div class="heading">
        <h1>Takeovers</h1>
      </div>
      <Loaded data={takeovers}>
        {(list) => {
          const open = list.filter(({ holder }) => holder !== 'product');
          const running = list.filter(({ holder }) => holder === 'product');
          return (
            <>
              <ul class="panel takeovers">
                {open.map(row)}
                {open.length === 0 && <li class="empty">No product is waiting for a person.</li>}
              </ul>
              {running.length > 0 && <ul class="panel takeovers running-now">{running.map(row)}</ul>}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function row({ attempt, run, product, task_id, reason, holder }: LiveAttempt): JSX.Element {
  const words = {
    product: 'Running',
    asked: reason || 'The product asks for a person',
    person: 'A person holds the tab',
  };
  return (
    <li key={attempt}>
      <Icon name={holder === 'product' ? 'action' : 'person'} />
      <div>
        <strong>{words[holder]}</strong>
        <div class="small">
          <Link href={`/runs/${run}`}>{product}</Link> on {task_id}
        </div>
      </div>
      <Link
        class={holder === 'product' ? 'button' : 'button primary'}
        href={`/takeovers/${encodeURIComponent(attempt)}`}
      >
        {holder === 'product' ? 'Watch, or step in' : 'Open the live view'}
      </Link>
    </li>
  );
}
