import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A new folder holding `files`. Objects are written as JSON. It is removed when the test run ends. */
export function scratchDir(files: Record<string, string | Uint8Array | object> = {}) {
  const dir = mkdtempSync(join(process.env.TABWITNESS_TEST_SCRATCH ?? tmpdir(), 'tw-'));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), isRaw ? content : JSON.stringify(content));
  }
  return dir;
}
