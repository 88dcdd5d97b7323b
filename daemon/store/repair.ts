import { appendFileSync, existsSync, mkdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { type Event, Stamp } from '../../shared/evidence/event.ts';
import { sha256 } from '../sha256.ts';
import { EVENTS_FILE, SEAL_FILE, type Seal } from './attempt-files.ts';
import { parseJsonIfSound, replaceFile, toJson } from './files.ts';

/** Closes an attempt that a killed daemon left open: drops a torn last line, says what happened, and seals it. */
export function sealInterrupted(dir: string, attempt: Omit<Seal, 'events_sha256'>): void {
  if (existsSync(join(dir, SEAL_FILE))) return;
  const file = join(dir, EVENTS_FILE);
  mkdirSync(dir, { recursive: true });
  appendFileSync(file, '');
  const bytes = readFileSync(file);
  const whole = bytes.lastIndexOf('\n') + 1;
  truncateSync(file, whole);

  const last = { seq: 0, t: 0 };
  for (let start = 0; start < whole; ) {
    const end = bytes.indexOf('\n', start);
    const { seq = 0, t = 0 } = parseJsonIfSound(bytes.toString('utf8', start, end), Stamp) ?? {};
    Object.assign(last, { seq: Math.max(last.seq, seq), t: Math.max(last.t, t) });
    start = end + 1;
  }
  const reason =
    'The attempt was interrupted: Tabwitness itself was ended before it could seal the evidence.';
  const ended: Event = { seq: last.seq + 1, t: last.t, type: 'ended', at: Date.now(), how: 'fault', reason };
  appendFileSync(file, `${JSON.stringify(ended)}\n`);
  const seal: Seal = { ...attempt, events_sha256: sha256(readFileSync(file)) };
  replaceFile(join(dir, SEAL_FILE), toJson(seal), { durable: true });
}
