import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';

/** A corpus beside the checkout. Use `describe.skipIf(absent)`; the absence is announced here. */
export function corpus(name: string) {
  const dir = join(PACKAGE_ROOT, '../shared/corpora', name);
  const absent = !existsSync(dir);
  if (absent) process.stderr.write(`Skipping the tests that read the ${name} corpus: ${dir} is absent.\n`);
  return { dir, absent };
}
