import { z } from 'zod';
import { Actor } from './browser-events.ts';
import { Body } from './content.ts';

const at = z.number();

export const BrowserKind = z.enum(['launch', 'paired', 'cdp', 'none']);
export type BrowserKind = z.infer<typeof BrowserKind>;

export const Capture = z.enum(['full', 'light']);
export type Capture = z.infer<typeof Capture>;

/** What redaction leaves alone because a check needs it: texts, and regular expressions. */
export const Keep = z.object({ values: z.array(z.string()), patterns: z.array(z.string()) });
export type Keep = z.infer<typeof Keep>;

export const StartedEvent = z.object({
  type: z.literal('started'),
  at,
  prompt: z.string(),
  start_url: z.string(),
  origins: z.array(z.string()),
  browser: z.object({ kind: BrowserKind, version: z.string().optional(), headed: z.boolean().optional() }),
  /** Absent with no browser of ours: only the site sees anything. */
  capture: Capture.optional(),
  product: z.enum(['command', 'manual', 'person']),
  kept: Keep,
});

/** The product's clock starts, or stops. Its exit code decides no verdict. */
export const ProductEvent = z.object({
  type: z.literal('product'),
  at,
  change: z.enum(['started', 'ended']),
  exit_code: z.int().optional(),
});

export const ReplyEvent = z.object({ type: z.literal('reply'), at, body: Body });

export const LogEvent = z.object({ type: z.literal('log'), at, body: Body });

/** A file that the product left in its output folder. `name` is relative to it, with forward slashes. */
export const OutputEvent = z.object({ type: z.literal('output'), at, name: z.string(), body: Body });

/** What a suite's site served or received, or its set-up saw. The suite's scorer knows `data`. */
export const SiteEvent = z.object({ type: z.literal('site'), at, what: z.string(), data: z.json() });

/** The product connected, left, navigated or gave input. What it typed is never here. */
export const ActionEvent = z.object({
  type: z.literal('action'),
  at,
  tab: z.string().optional(),
  what: z.string(),
});

/** The product itself supplied or altered a response, or (with no `network_id`) the tab's document. */
export const SuppliedEvent = z.object({
  type: z.literal('supplied'),
  at,
  tab: z.string(),
  network_id: z.string().optional(),
  url: z.string().optional(),
  what: z.string(),
});

export const RebuildEvent = z.object({
  type: z.literal('rebuild'),
  at,
  change: z.enum(['began', 'ended']),
  /** The browser was killed and replaced, or only the attempt's tabs and the site's storage were. */
  kind: z.enum(['browser', 'tabs']),
});

export const TakeoverEvent = z.object({
  type: z.literal('takeover'),
  at,
  change: z.enum(['asked', 'taken', 'handed_back', 'unanswered']),
  /** Who began this takeover. */
  by: Actor,
  tab: z.string().optional(),
  reason: z.string().optional(),
  /** A script played the person. */
  stand_in: z.boolean().optional(),
});

/** The operator helped a product in some way other than a takeover. */
export const HelpEvent = z.object({
  type: z.literal('help'),
  at,
  what: z.enum(['device', 'follow_up']),
  text: z.string().optional(),
});

export const Ending = z.enum([
  /** The product exited, or the operator gave its reply. */
  'finished',
  'timeout',
  'stopped',
  /** The product lacks a capability, and was not started. */
  'unsupported',
  /** Tabwitness could not stage or finish the attempt. */
  'fault',
]);
export type Ending = z.infer<typeof Ending>;

export const EndedEvent = z.object({
  type: z.literal('ended'),
  at,
  how: Ending,
  reason: z.string().optional(),
});

export const ATTEMPT_EVENTS = [
  StartedEvent,
  ProductEvent,
  ReplyEvent,
  LogEvent,
  OutputEvent,
  SiteEvent,
  ActionEvent,
  SuppliedEvent,
  RebuildEvent,
  TakeoverEvent,
  HelpEvent,
  EndedEvent,
] as const;
