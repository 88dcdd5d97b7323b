import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from '../../daemon/browser/launch/find-browser.ts';

export default function setup() {
  const root = mkdtempSync(join(tmpdir(), 'tw-test-'));
  process.env.TABWITNESS_TEST_SCRATCH = root;
  // No test leaves loopback, and Node would parse these certificates at each of some thousand starts.
  delete process.env.NODE_EXTRA_CA_CERTS;
  // Each test has a home of its own, where it would not find a browser that set-up downloaded.
  const browser = findBrowser(process.env);
  if (browser) process.env.TABWITNESS_BROWSER = browser;
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
