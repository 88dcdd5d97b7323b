import type { JSX } from 'preact';

const PATHS = {
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  done: 'M4 13l5 5L20 6',
  phone: 'M7 3h10v18H7zM11 17.5h2',
  desktop: 'M3 4h18v12H3zM8 20h8M12 16v4',
  person: 'M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21c0-4 4-6 8-6s8 2 8 6',
  product: 'M5 4l6 16 2.5-6.5L20 11z',
  tab: 'M3 5h18v14H3zM3 9.5h18',
  add: 'M12 5v14M5 12h14',
  start: 'M7 4l13 8-13 8z',
  stop: 'M6 6h12v12H6z',
  record: 'M5 12a7 7 0 1 0 14 0a7 7 0 1 0-14 0',
};

export function Icon({ name }: { name: keyof typeof PATHS }): JSX.Element {
  return (
    <svg class={`icon ${name}-icon`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
