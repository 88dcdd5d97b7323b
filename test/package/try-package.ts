// Installs the package in empty folders, as a stranger would, and runs the main job from each.
// Installing fetches the dependencies, so this is `npm run test:package`, and no part of `npm test`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { testEnv } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

const root = scratchDir();
process.env.TABWITNESS_TEST_SCRATCH = root;
const env = testEnv();
const node = (cwd, ...args) =>
  execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const npm = (cwd, ...args) => node(cwd, process.env.npm_execpath, '--loglevel=error', ...args);

const READER = `import { readRun, type Outcome } from 'tabwitness';
const run = await readRun('results');
const outcomes: Outcome[] = run.attempts.map(({ outcome }) => outcome);
// @ts-expect-error The types are real, and not \`any\`.
run.counts.passes;
console.log(outcomes.filter((outcome) => outcome === 'passed').length);
`;

function tryOut(name, source) {
  const dir = scratchDir({ 'package.json': { private: true, type: 'module' }, 'reader.ts': READER });
  npm(dir, 'install', '--no-audit', '--no-fund', source);
  for (const tool of ['wxt', 'vite', 'typescript'])
    assert(!existsSync(join(dir, 'node_modules', tool)), tool);
  assert(existsSync(join(dir, 'node_modules/tabwitness/dist/console/index.html')), 'the console');

  const job = 'run skills --product reference --hold 5s --out results --json'.split(' ');
  const { counts, attempts } = JSON.parse(npm(dir, 'exec', '--no', '--', 'tabwitness', ...job));
  const passed = attempts.filter(({ outcome }) => outcome === 'passed').map(({ task_id }) => task_id);
  for (const task of ['live-code', 'rebuild', 'hold', 'mobile']) assert(passed.includes(task), task);

  const tsc = join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc');
  const types = ['--typeRoots', join(PACKAGE_ROOT, 'node_modules/@types'), '--types', 'node'];
  node(dir, tsc, '--strict', '--module', 'nodenext', ...types, 'reader.ts');
  assert.equal(Number(node(dir, 'reader.js')), counts.passed);
  console.log(`From ${name}: ${passed.join(', ')} passed, and the typed API read the run.`);
}

try {
  const packed = scratchDir();
  npm(PACKAGE_ROOT, 'pack', '--pack-destination', packed);
  tryOut('the tarball', join(packed, readdirSync(packed)[0]));
  tryOut('a git URL', `git+${pathToFileURL(PACKAGE_ROOT)}`);
} finally {
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
