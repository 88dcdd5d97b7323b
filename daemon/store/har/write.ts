import { closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { EventOf } from '../../../shared/evidence/event.ts';
import type { Evidence } from '../../../shared/evidence/evidence.ts';
import { VERSION } from '../../installation.ts';
import { harEntry, harTime } from './write-entry.ts';

/** Writes an attempt's requests as HAR 1.2. Only one entry's bodies are in memory at a time. */
export function writeHar(evidence: Evidence, file: string): void {
  const messages = new Map<string, EventOf<'message'>[]>();
  for (const message of evidence.all('message')) {
    const earlier = messages.get(message.request);
    if (earlier) earlier.push(message);
    else messages.set(message.request, [message]);
  }
  const gaps = evidence
    .all('gap')
    .filter((gap) => gap.sources.includes('network'))
    .map(({ at, duration_ms, cause }) => ({ startedDateTime: harTime(at), time: duration_ms, cause }));
  const log = { version: '1.2', creator: { name: 'Tabwitness', version: VERSION }, _gaps: gaps };

  const temporary = `${file}.${process.pid}.tmp`;
  const descriptor = openSync(temporary, 'w');
  try {
    try {
      writeFileSync(descriptor, `{"log":${JSON.stringify(log).slice(0, -1)},"entries":[`);
      for (const [index, request] of evidence.requests().entries()) {
        const entry = harEntry(evidence, request, messages.get(request.id) ?? []);
        writeFileSync(descriptor, `${index === 0 ? '' : ','}\n${JSON.stringify(entry)}`);
      }
      writeFileSync(descriptor, '\n]}}\n');
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}
