import type { JSX } from 'preact';
import type { AttemptView } from '../../../shared/protocol/panel.ts';
import type { Act } from './attempt-card.tsx';
import { Icon } from './icon.tsx';

/** Who holds the tab. It has one button throughout, so that the keyboard's focus stays on it. */
export function Holder({
  view,
  inFront,
  act,
}: {
  view: AttemptView;
  inFront: string | undefined;
  act: Act;
}): JSX.Element {
  const { holder, kind, reason, note } = view;
  const words = {
    product: kind === 'person' ? 'You are doing the task' : 'The product holds the tab',
    asked: 'The product asks for a person',
    person: 'You hold the tab',
  }[holder];
  const isHeld = holder === 'person';
  return (
    <section class={`holder ${holder}`}>
      <div class="row">
        <Icon name={holder === 'product' && kind !== 'person' ? 'product' : 'person'} />
        <strong class="grow" role="status">
          {words}
        </strong>
        <button
          type="button"
          class={holder === 'product' ? undefined : 'primary'}
          onClick={() => act(isHeld ? { type: 'hand_back' } : { type: 'take', tab: inFront })}
        >
          {isHeld ? 'Hand back' : 'Take over'}
        </button>
      </div>
      {reason && <blockquote>{reason}</blockquote>}
      {note && <p class="note">{note}</p>}
      {isHeld && (
        <p class="small">
          What you type there is kept out of the evidence.
          {kind === 'manual' && ' Pause the product yourself: nothing holds it back.'}
        </p>
      )}
    </section>
  );
}
