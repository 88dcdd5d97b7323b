import type { JSX } from 'preact';
import type { WaitingTakeover } from '../../views.ts';
import type { Data } from '../data.ts';
import { Link, useTitle } from '../navigation.tsx';
import { Icon } from '../parts/icon.tsx';
import { Loaded } from '../parts/loaded.tsx';

export function TakeoversPage({ takeovers }: { takeovers: Data<WaitingTakeover[]> }): JSX.Element {
  useTitle('Takeovers');
  return (
    <div class="column">
      <div class="heading">
        <h1>Takeovers</h1>
      </div>
      <Loaded data={takeovers}>
        {(list) => (
          <ul class="panel takeovers">
            {list.map(({ attempt, run, product, task_id, reason, held }) => (
              <li key={attempt}>
                <Icon name="person" />
                <div>
                  <strong>
                    {held ? 'A person holds the tab' : reason || 'The product asks for a person'}
                  </strong>
                  <div class="small">
                    <Link href={`/runs/${run}`}>{product}</Link> on {task_id}
                  </div>
                </div>
                <a class="button primary" href={`/takeovers/${encodeURIComponent(attempt)}`}>
                  Open the live view
                </a>
              </li>
            ))}
            {list.length === 0 && <li class="empty">No product is waiting for a person.</li>}
          </ul>
        )}
      </Loaded>
    </div>
  );
}
