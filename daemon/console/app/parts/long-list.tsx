import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const ROW_PX = 30;
const ROWS_DRAWN = 90;

interface Props<T> {
  label: string;
  items: readonly T[];
  /** The index to keep in sight, or -1. */
  selected: number;
  row(item: T): JSX.Element;
}

/** A list of any length, of which only the rows near those in sight are drawn. */
export function LongList<T>({ label, items, selected, row }: Props<T>): JSX.Element {
  const box = useRef<HTMLElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const list = box.current;
    if (!list || selected < 0) return;
    const offset = selected * ROW_PX - list.scrollTop;
    if (offset < 0 || offset + ROW_PX > list.clientHeight) list.scrollTop += offset - list.clientHeight / 2;
    setTop(list.scrollTop);
  }, [selected]);

  const first = Math.max(0, Math.min(Math.floor(top / ROW_PX) - 15, items.length - ROWS_DRAWN));
  return (
    <section
      class="long-list"
      aria-label={label}
      ref={box}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
    >
      <div
        style={{
          height: `${items.length * ROW_PX}px`,
          paddingTop: `${first * ROW_PX}px`,
          '--row': `${ROW_PX}px`,
        }}
      >
        {items.slice(first, first + ROWS_DRAWN).map(row)}
      </div>
    </section>
  );
}
