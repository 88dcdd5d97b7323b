import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { COSTLY_FEATURES } from '../../daemon/browser/launch/browser-process.ts';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { scratchDir } from './scratch.ts';

export const CLI = join(PACKAGE_ROOT, 'dist/daemon/cli/main.js');

/** Keeps a test browser on loopback: no other host resolves. */
export const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  `--disable-features=${COSTLY_FEATURES.join(',')}`,
  '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP localhost 127.0.0.1, MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

type Options = { env?: Record<string, string | undefined>; cwd?: string };

/** The environment of a test's daemon: a home of its own unless `env` names one, and browsers on loopback. */
export function testEnv(env: Options['env'] = {}) {
  return {
    ...process.env,
    TABWITNESS_HOME: env.TABWITNESS_HOME ?? scratchDir(),
    TABWITNESS_BROWSER_ARGS: BROWSER_FLAGS.map((flag) => `'${flag}'`).join(' '),
    ...env,
  };
}

/** Starts the built CLI. */
export function startCli(args: string[], { env, cwd }: Options = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: testEnv(env),
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output.stdout += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    output.stderr += text;
  });
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  );
  return { child, output, done };
}

/** Runs the built CLI to its end. */
export function cli(args: string[], options: Options = {}) {
  const { child, done } = startCli(args, options);
  child.stdin.end();
  return done;
}
