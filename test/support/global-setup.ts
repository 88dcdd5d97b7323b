import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup() {
  const root = mkdtempSync(join(tmpdir(), 'tw-test-'));
  process.env.TABWITNESS_TEST_SCRATCH = root;
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
