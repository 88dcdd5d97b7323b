import type { Keep } from '../../shared/evidence/attempt-events.ts';
import { wantedTexts } from './body-match.ts';
import type { CheckSpec } from './check-list.ts';

/** What redaction must leave alone, so that it changes no verdict. */
export function keepFor(checks: CheckSpec[]): Keep {
  const values = checks.flatMap(({ request, never, visited, page_text, reply, reply_seen }) => [
    ...[request?.body, request?.response, never?.body, page_text, reply].flatMap(wantedTexts),
    ...[request?.url, never?.url, visited, reply_seen?.url].flatMap(parameterValues),
  ]);
  return {
    values: [...new Set(values)].filter((value) => value.trim() !== ''),
    patterns: [...new Set(checks.flatMap(({ reply_seen }) => reply_seen?.pattern ?? []))],
  };
}

/** The literal parts of the values in a URL pattern's query and fragment. */
function parameterValues(pattern: string | undefined): string[] {
  const parameters = pattern?.split(/[?#]/).slice(1).join('&');
  return [...new URLSearchParams(parameters).values()].flatMap((value) => value.split('*'));
}
