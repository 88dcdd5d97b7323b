import { z } from 'zod';
import { ATTEMPT_EVENTS } from './attempt-events.ts';
import { BROWSER_EVENTS } from './browser-events.ts';

/** An event as its source makes it. */
export const Draft = z.discriminatedUnion('type', [...BROWSER_EVENTS, ...ATTEMPT_EVENTS]);
export type Draft = z.infer<typeof Draft>;

/** What the store adds. */
export const Stamp = z.object({
  /** The order in which events were stored, from 1. A browser's events can arrive late: order by `t`. */
  seq: z.int(),
  /** Milliseconds into the attempt, on a clock that a change of the system time does not move. */
  t: z.number(),
});

export type Event = Draft & z.infer<typeof Stamp>;
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
export type DraftOf<Type extends Draft['type']> = Extract<Draft, { type: Type }>;

/** A draft of something that is happening now. */
export type Undated<D = Draft> = D extends Draft ? Omit<D, 'at'> : never;
