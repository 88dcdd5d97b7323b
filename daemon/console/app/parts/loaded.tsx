import type { ComponentChildren, JSX } from 'preact';
import type { Data } from '../data.ts';

/** Shows data once it is there. An error that comes later is shown above what was last loaded. */
export function Loaded<T>(props: { data: Data<T>; children: (value: T) => ComponentChildren }): JSX.Element {
  const { value, error } = props.data;
  return (
    <>
      <Problem text={error} />
      {value === undefined ? !error && <p class="empty loading">Loading…</p> : props.children(value)}
    </>
  );
}

export function Problem({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? (
    <p class="notice failed" role="alert">
      {text}
    </p>
  ) : null;
}
