import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../../errors.ts';
import { scanHar } from '../../../store/har/read.ts';
import type { HarEntry } from '../../../store/har/read-entry.ts';
import { isAsset } from '../evaluator/requests.ts';
import { log } from './output.ts';

const SECRET_HEADER = /auth|token|key|secret|auto-login/i;

export function trimNetworkLogs({ input, output }: { input: string; output: string }): void {
  const { kept, total } = trimHar(input, output);
  log('INFO', `Kept ${kept} of ${total} entries in ${output}. Cookies, URLs and bodies are not redacted.`);
}

/** Drops the assets and blanks secret headers. The two paths may be one: the output is moved there when whole. */
export function trimHar(input: string, output: string): { kept: number; total: number } {
  mkdirSync(dirname(output), { recursive: true });
  const partial = `${output}.${process.pid}.part`;
  const file = openSync(partial, 'w');
  let kept = 0;
  let total = 0;
  try {
    try {
      // The entries come first, so that none has to wait in memory for the rest of the log.
      writeFileSync(file, '{"log": {"entries": [');
      const { log: harLog, ...others } = scanHar(input, (entry) => {
        total += 1;
        if (typeof entry.request?.url !== 'string') throw new Error(`entry ${total} has no request.url`);
        if (!isAsset(entry.request.url))
          writeFileSync(file, `${kept++ ? ',' : ''}\n${JSON.stringify(redacted(entry))}`);
      });
      writeFileSync(file, `\n]${moreFields({ ...harLog, entries: undefined })}}${moreFields(others)}}\n`);
    } finally {
      closeSync(file);
    }
    if (total === 0) throw new InputError(`${input}: the HAR has no entries`);
    renameSync(partial, output);
    return { kept, total };
  } finally {
    rmSync(partial, { force: true });
  }
}

function redacted(entry: HarEntry): HarEntry {
  for (const header of [...(entry.request?.headers ?? []), ...(entry.response?.headers ?? [])]) {
    if (SECRET_HEADER.test(header.name)) header.value = '[REDACTED]';
  }
  return entry;
}

function moreFields(fields: object): string {
  const text = JSON.stringify(fields).slice(1, -1);
  return text && `, ${text}`;
}
