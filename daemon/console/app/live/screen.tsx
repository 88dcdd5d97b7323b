import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ChoiceList } from './choice-list.tsx';
import { PageDialog } from './page-dialog.tsx';
import type { Live } from './use-live-view.ts';

/** Every other key goes to the page, Tab included. */
export const LEAVE_KEY = 'F2';
const PIXELS_A_LINE = 40;

/** The tab's picture. While a person holds the tab, it passes on the mouse, the keys and what is pasted. */
export function Screen({ live, onLeave }: { live: Live; onLeave(): void }): JSX.Element {
  const { frame, state, choices, send } = live;
  const isHeld = state?.holder === 'person';
  const keys = useRef<HTMLTextAreaElement>(null);
  const pressed = useRef({ x: 0.4, y: 0.3 });
  const isCovered = Boolean(choices || state?.dialog);
  useLayoutEffect(() => {
    if (isHeld && !isCovered) keys.current?.focus({ preventScroll: true });
  }, [isHeld, isCovered, state?.shown, Boolean(frame)]);

  const placeOf = (event: MouseEvent): { x: number; y: number; modifiers: number } => {
    const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
    const near = (share: number): number => Math.max(-1, Math.min(2, share));
    return {
      x: near((event.clientX - left) / width),
      y: near((event.clientY - top) / height),
      modifiers: modifiersOf(event),
    };
  };
  const onButton = (event: MouseEvent): void => {
    event.preventDefault();
    if (event.button > 1) return;
    const type = event.type === 'mousedown' ? 'press' : 'release';
    const button = event.button === 0 ? 'left' : 'middle';
    pressed.current = placeOf(event);
    keys.current?.focus({ preventScroll: true });
    send({ type, ...placeOf(event), button, buttons: event.buttons, clicks: event.detail });
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE;
    send({ type: 'wheel', ...placeOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  const onKey = (event: KeyboardEvent): void => {
    const { key, code, keyCode, ctrlKey, metaKey, shiftKey } = event;
    const isPaste = ((ctrlKey || metaKey) && code === 'KeyV') || (shiftKey && key === 'Insert');
    // These come back as text, once this browser has made it.
    if (isPaste || event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(key)) return;
    event.preventDefault();
    const type = event.type === 'keydown' ? 'key_down' : 'key_up';
    if (key === LEAVE_KEY) onLeave();
    else send({ type, key, code, key_code: keyCode, modifiers: modifiersOf(event) });
  };
  const onText = (event: Event): void => {
    if (!keys.current?.value || (event as InputEvent).isComposing) return;
    send({ type: 'text', text: keys.current.value });
    keys.current.value = '';
  };

  if (!frame && !state?.dialog) return <p class="empty">Waiting for the tab's picture…</p>;
  const hands = isHeld && {
    onPointerDown: (event: PointerEvent) => (event.target as Element).setPointerCapture(event.pointerId),
    onMouseMove: (event: MouseEvent) => send({ type: 'move', ...placeOf(event), buttons: event.buttons }),
    onMouseDown: onButton,
    onMouseUp: onButton,
    onWheel,
  };
  const { width = 800, height = 500 } = frame ?? {};
  return (
    <div class="screen" style={{ '--width': String(width), '--height': String(height) }}>
      {frame && (
        <img
          src={`data:image/jpeg;base64,${frame.jpeg}`}
          alt="The attempt's tab"
          draggable={false}
          {...hands}
        />
      )}
      {isHeld && (
        <textarea
          ref={keys}
          aria-label={`Type in the tab. ${LEAVE_KEY} leaves it.`}
          autocomplete="off"
          spellcheck={false}
          onKeyDown={onKey}
          onKeyUp={onKey}
          onInput={onText}
          onCompositionEnd={onText}
        />
      )}
      {isHeld && choices && <ChoiceList choices={choices} near={pressed.current} live={live} />}
      {state?.dialog && <PageDialog dialog={state.dialog} isHeld={isHeld} send={send} />}
    </div>
  );
}

function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): number {
  return Number(altKey) + 2 * Number(ctrlKey) + 4 * Number(metaKey) + 8 * Number(shiftKey);
}
