import type { BrowserEvent, Header } from '../../evidence/browser-events.ts';
import type { Body } from '../../evidence/content.ts';
import { BODY_LIMIT, MESSAGE_LIMIT } from '../limits.ts';
import type { Direction, Redactor } from './redactor.ts';

/** Redaction reads this far past a limit, so that the cut leaves no half of a secret. */
const OVERRUN = 64 * 1024;

/** An event as it may be stored: without secrets, and with its bodies within the limits. */
export function redactEvent(event: BrowserEvent, redactor: Redactor): BrowserEvent {
  const headers = (list: Header[]): Header[] => list.map((header) => redactor.header(header));
  const body = (raw: Body, direction: Direction, limit = BODY_LIMIT): Body =>
    redactBody(raw, limit, (text) => redactor.body(text, direction));
  switch (event.type) {
    case 'request': {
      const request = { ...event, headers: headers(event.headers) };
      if (event.body) request.body = body(event.body, 'sent');
      if (event.response)
        request.response = {
          ...event.response,
          headers: headers(event.response.headers),
          status_text: redactor.text(event.response.status_text),
          body: body(event.response.body, 'received'),
        };
      if (event.error) request.error = redactor.text(event.error);
      return { ...request, url: redactor.url(event.url) };
    }
    case 'message':
      return {
        ...event,
        body: body(event.body, event.direction, MESSAGE_LIMIT),
        name: redactor.text(event.name),
      };
    case 'page':
      return {
        ...event,
        url: redactor.url(event.url),
        dom: body(event.dom, 'received'),
        text: redactBody(event.text, BODY_LIMIT, (text) => redactor.text(text)),
        title: redactor.text(event.title),
      };
    case 'navigation':
      return { ...event, url: redactor.url(event.url) };
    case 'download':
      return { ...event, url: redactor.url(event.url), filename: redactor.text(event.filename) };
    case 'gap':
      return { ...event, cause: redactor.text(event.cause) };
    default:
      return event;
  }
}

function redactBody(body: Body, limit: number, redact: (text: string) => string): Body {
  const { content } = body;
  if (!content || 'blob' in content) return body;
  const whole = 'utf8' in content ? content.utf8 : atob(content.base64);
  const redacted = redact(whole.slice(0, limit + OVERRUN));
  const isCut = whole.length > limit;
  // Placeholders can be shorter than what they replace, which would pull the unread edge inside the limit.
  const end = whole.length > limit + OVERRUN ? Math.min(limit, redacted.length - OVERRUN / 2) : limit;
  const text = isCut ? redacted.slice(0, Math.max(0, end)) : redacted;
  const unit = 'utf8' in content ? 'characters' : 'bytes';
  return {
    ...body,
    content: 'utf8' in content ? { utf8: text } : { base64: btoa(text) },
    ...(isCut && { missing: `Cut at the limit of ${limit} ${unit}; it had ${whole.length}.` }),
  };
}
