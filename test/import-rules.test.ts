import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../daemon/installation.ts';

const suiteOf = (path: string) => /^daemon\/suites\/([^/]+)\//.exec(path)?.[1];

/** Each rule tells whether an import breaks it, and comes with one that does. */
const RULES: [string, (from: string, to: string) => boolean, [string, string]][] = [
  [
    'shared imports no other folder, and nothing of Node or of extensions',
    (from, to) =>
      from.startsWith('shared/') && /^(daemon\/|extension\/|node:|wxt|webextension-polyfill)/.test(to),
    ['shared/a.ts', 'node:fs'],
  ],
  [
    'the extension imports neither the daemon nor Node',
    (from, to) => from.startsWith('extension/') && /^(daemon\/|node:)/.test(to),
    ['extension/a.ts', 'daemon/b.ts'],
  ],
  [
    'the daemon does not import the extension',
    (from, to) => from.startsWith('daemon/') && to.startsWith('extension/'),
    ['daemon/a.ts', 'extension/b.ts'],
  ],
  [
    'no suite imports another',
    (from, to) => Boolean(suiteOf(from) && suiteOf(to)) && suiteOf(from) !== suiteOf(to),
    ['daemon/suites/a/a.ts', 'daemon/suites/b/b.ts'],
  ],
  [
    'runs, the store, the server, browsers and reports know no suite by name',
    (from, to) => /^daemon\/(run|store|server|browser|report)\//.test(from) && suiteOf(to) !== undefined,
    ['daemon/run/a.ts', 'daemon/suites/b/b.ts'],
  ],
  ['source imports no test', (_, to) => to.startsWith('test/'), ['daemon/a.ts', 'test/b.ts']],
];

const imports = globSync('{shared,extension,daemon}/**/*.{ts,tsx,js}', { cwd: PACKAGE_ROOT }).flatMap(
  (from) =>
    [...readFileSync(`${PACKAGE_ROOT}/${from}`, 'utf8').matchAll(/\b(?:from |import\(?\s*)'([^']+)'/g)].map(
      ([, name]) => [from, name.startsWith('.') ? posix.join(posix.dirname(from), name) : name] as const,
    ),
);

test.each(RULES)('%s', (_, isBroken, example) => {
  expect(isBroken(...example)).toBe(true);
  expect(imports).toContainEqual(['daemon/suites/index.ts', 'daemon/suites/skills/index.ts']);
  expect(imports.filter(([from, to]) => isBroken(from, to))).toEqual([]);
});
