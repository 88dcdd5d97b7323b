import type { Event, EventOf } from '../../shared/evidence/event.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { formatDuration } from '../../shared/format-duration.ts';
import type { EventRow, Mark } from './views.ts';

const LONGEST_TEXT = 300;

export function eventRow(event: Event): EventRow {
  const { seq, t, type } = event;
  const text = describe(event).slice(0, LONGEST_TEXT);
  if (event.type !== 'request') return { seq, t, type, text, tab: 'tab' in event ? event.tab : undefined };
  const { tab, method, resource, duration_ms } = event;
  const status = event.response?.status ?? (event.error === undefined ? 'pending' : 'failed');
  return { seq, t, type, text, tab, method, status, resource, duration_ms };
}

export function marksOf(evidence: Evidence, end: number): Mark[] {
  const mark = (event: EventOf<Mark['kind']>, to: number): Mark => {
    return { kind: event.type, seq: event.seq, from: event.t, to, text: eventRow(event).text };
  };
  /** Each event that begins something lasts until the next of its type. */
  const stretches = (events: EventOf<'takeover' | 'rebuild'>[]): Mark[] =>
    events.flatMap((event, index) =>
      ['began', 'asked', 'taken'].includes(event.change) ? [mark(event, events[index + 1]?.t ?? end)] : [],
    );
  return [
    ...stretches(evidence.all('takeover')),
    ...stretches(evidence.all('rebuild')),
    ...evidence.all('gap').map((gap) => mark(gap, gap.t + gap.duration_ms)),
    ...evidence.all('refusal').map((refusal) => mark(refusal, refusal.t)),
  ].sort((a, b) => a.from - b.from);
}

const TAKEOVER_TEXTS = {
  asked: 'A person was asked to take over',
  taken: 'A person took the tab',
  handed_back: 'The tab was handed back',
  unanswered: 'Nobody answered',
};

const ENDING_TEXTS = {
  finished: 'The attempt ended',
  timeout: 'Time ran out',
  stopped: 'The attempt was stopped',
  unsupported: 'The product was not started',
  fault: 'Tabwitness could not finish the attempt',
};

function describe(event: Event): string {
  const and = (detail: string | undefined): string => (detail ? `: ${detail}` : '');
  switch (event.type) {
    case 'started':
      return 'The attempt began';
    case 'product':
      return `The product ${event.change}${event.exit_code === undefined ? '' : ` with exit code ${event.exit_code}`}`;
    case 'reply':
      return 'The product replied';
    case 'log':
      return "The product's log";
    case 'output':
      return `The product left ${event.name}`;
    case 'site': {
      const facts = siteFacts(event.data);
      return `${event.what.replaceAll('_', ' ')}${facts && ` (${facts})`}`;
    }
    case 'action':
      return event.what;
    case 'supplied':
      return `The product supplied ${event.url ?? 'content'}${and(event.what)}`;
    case 'rebuild':
      return `The rebuild of the ${event.kind} ${event.change}`;
    case 'takeover':
      return `${TAKEOVER_TEXTS[event.change]}${event.stand_in ? ' (a scripted stand-in)' : ''}${and(event.reason)}`;
    case 'help':
      return `The operator ${event.what === 'device' ? 'used the phone switch' : 'gave a follow-up'}${and(event.text)}`;
    case 'ended':
      return `${ENDING_TEXTS[event.how]}${and(event.reason)}`;
    case 'tab':
      return `A tab was ${event.change}${event.by ? ` by ${event.by === 'tabwitness' ? 'Tabwitness' : `the ${event.by}`}` : ''}`;
    case 'navigation':
      return event.failed ? `${event.url}, which did not load` : event.url;
    case 'request':
      return event.url;
    case 'message': {
      const content = event.body.content;
      return `${event.direction} ${event.name}${and(content && 'utf8' in content ? content.utf8 : undefined)}`;
    }
    case 'download':
      return event.filename;
    case 'page':
      return event.title || event.url;
    case 'device':
      return `Switched to ${event.device}`;
    case 'gap':
      return `No ${event.sources.join(', ')} recorded for ${formatDuration(event.duration_ms)}${and(event.cause)}`;
    case 'refusal':
      return `${event.what}${and(event.reason)}`;
  }
}

/** The short plain values of a site's record. Ids are left to its details. */
function siteFacts(data: EventOf<'site'>['data']): string {
  if (data === null || typeof data !== 'object') return String(data ?? '');
  return Object.entries(data)
    .filter(([key, value]) => typeof value !== 'object' && !key.endsWith('_id') && key !== 'method')
    .map(([key, value]) => `${key.replaceAll('_', ' ')}: ${value}`)
    .join(', ');
}
