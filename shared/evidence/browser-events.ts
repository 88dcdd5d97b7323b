import { z } from 'zod';
import { Body } from './content.ts';

/** When it happened, in milliseconds since the epoch on the source's system clock. */
const at = z.number();
/** Unique among the tabs of every browser life. */
const tab = z.string();

export const Header = z.object({ name: z.string(), value: z.string() });
export type Header = z.infer<typeof Header>;

export const Device = z.enum(['phone', 'desktop']);
export type Device = z.infer<typeof Device>;

/** Who did a thing. `tabwitness` also stands for the browser and the system, which are not the product. */
export const Actor = z.enum(['product', 'operator', 'tabwitness']);
export type Actor = z.infer<typeof Actor>;

export const TabEvent = z.object({
  type: z.literal('tab'),
  at,
  tab,
  /** `released`: a tab of the owner's stays open, and is no longer recorded. */
  change: z.enum(['opened', 'closed', 'discarded', 'released']),
  /** One start of one browser. Two tabs with the same life are in the same browser. */
  life: z.string(),
  opener: tab.optional(),
  by: Actor.optional(),
});

/** A top frame now shows this URL. */
export const NavigationEvent = z.object({
  type: z.literal('navigation'),
  at,
  tab,
  url: z.string(),
  same_document: z.boolean().optional(),
  /** The browser showed its own error page instead. */
  failed: z.boolean().optional(),
  /** The tab was already showing it when recording began or resumed, so nothing was loaded at this time. */
  found: z.boolean().optional(),
});

/**
 * One request and its response; each hop of a redirect is its own. `at` is when it was sent. One that
 * stays open is recorded as `pending`, and a later event with the same `id` supersedes that one.
 */
export const RequestEvent = z.object({
  type: z.literal('request'),
  at,
  tab,
  id: z.string(),
  /** The debugger's id, which the hops of a redirect share. */
  network_id: z.string().optional(),
  seen_by: z.enum(['debugger', 'backstop']),
  /** In lower case: `document`, `xhr`, `fetch`, `script`, `image`, `websocket` and so on. */
  resource: z.string(),
  from: z.enum(['top_frame', 'frame', 'worker', 'service_worker']),
  method: z.string(),
  url: z.string(),
  headers: z.array(Header),
  body: Body.optional(),
  response: z
    .object({
      status: z.int(),
      status_text: z.string(),
      protocol: z.string().optional(),
      headers: z.array(Header),
      mime_type: z.string(),
      /** Absent when the server answered. */
      answered_by: z.enum(['cache', 'service_worker']).optional(),
      body: Body,
      wait_ms: z.number().optional(),
    })
    .optional(),
  error: z.string().optional(),
  duration_ms: z.number().optional(),
  pending: z.boolean().optional(),
});

/** A WebSocket or event-stream message. */
export const MessageEvent = z.object({
  type: z.literal('message'),
  at,
  tab,
  request: z.string(),
  direction: z.enum(['sent', 'received']),
  /** `text` or `binary` on a WebSocket; the event's name on an event stream. */
  name: z.string(),
  body: Body,
});

export const DownloadEvent = z.object({
  type: z.literal('download'),
  at,
  tab,
  url: z.string(),
  filename: z.string(),
});

/** What a tab showed. It stands until the tab's next `page` event: an unchanged page stores nothing. */
export const PageEvent = z.object({
  type: z.literal('page'),
  at,
  tab,
  trigger: z.enum(['navigation', 'input', 'end']),
  url: z.string(),
  title: z.string(),
  viewport: z.object({ width: z.number(), height: z.number(), scale: z.number() }),
  /** One HTML document: shadow roots are declarative, frames are `srcdoc`, form state is in attributes. */
  dom: Body,
  /** The visible text, frames and shadow roots included. */
  text: Body,
  /** A JPEG. */
  screenshot: Body,
});

export const DeviceEvent = z.object({ type: z.literal('device'), at, tab, device: Device, by: Actor });

export const Source = z.enum(['network', 'page', 'screen', 'site', 'clock']);
export type Source = z.infer<typeof Source>;

/** From `at`, for `duration_ms`, these sources were not recording: in one tab, or else in all. */
export const GapEvent = z.object({
  type: z.literal('gap'),
  at,
  tab: tab.optional(),
  duration_ms: z.number(),
  sources: z.array(Source),
  cause: z.string(),
  by: Actor,
});

/** Something that the product tried and was not allowed to do, or that Tabwitness can't serve. */
export const RefusalEvent = z.object({
  type: z.literal('refusal'),
  at,
  tab: tab.optional(),
  rule: z.enum(['guard', 'origin', 'blocked', 'field', 'takeover', 'unsupported']),
  /** The CDP method, or the request as `METHOD url`. */
  what: z.string(),
  reason: z.string(),
});

export const BROWSER_EVENTS = [
  TabEvent,
  NavigationEvent,
  RequestEvent,
  MessageEvent,
  DownloadEvent,
  PageEvent,
  DeviceEvent,
  GapEvent,
  RefusalEvent,
] as const;

/** What a browser can report. Nothing else is accepted from the extension. */
export const BrowserEvent = z.discriminatedUnion('type', BROWSER_EVENTS);
export type BrowserEvent = z.infer<typeof BrowserEvent>;
