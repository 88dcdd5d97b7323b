import type { Body } from '../../shared/evidence/content.ts';
import type { Draft } from '../../shared/evidence/event.ts';

/** Every body that an event holds. */
export function bodiesOf(event: Draft): Body[] {
  if (event.type === 'page') return [event.dom, event.text, event.screenshot];
  if (event.type === 'request')
    return [event.body, event.response?.body].filter((body) => body !== undefined);
  return 'body' in event ? [event.body] : [];
}
