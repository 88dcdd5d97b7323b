import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { SetupError } from '../errors.ts';
import { isRunning } from '../processes/is-running.ts';
import { readJsonIfSound, replaceFile, toJson } from '../store/files.ts';
import { type Daemon, startDaemon } from './daemon.ts';

const Claim = z.object({ pid: z.int() });

/** Starts a command's own daemon where paired browsers look for one. Unlike `serve`, it takes no other runs. */
export async function startOnPairingPort(env: NodeJS.ProcessEnv, port: number): Promise<Daemon> {
  const daemon = await startDaemon({ env, port }).catch((error) => {
    if (!(error instanceof SetupError)) throw error;
    throw new SetupError(
      `Port ${port}, where a paired browser looks for the daemon, is in use. If another run has it, wait for that ` +
        'run, or start "tabwitness serve" first so that runs share it. Otherwise free it, or pair with another --port.',
    );
  });
  const file = claimFile(daemon.home, daemon.port);
  mkdirSync(daemon.home, { recursive: true, mode: 0o700 });
  replaceFile(file, toJson({ pid: process.pid }));
  daemon.once('closed', () => rmSync(file, { force: true }));
  return daemon;
}

/** Whether a command of this home has its own daemon on this port. */
export function isClaimed(home: string, port: number): boolean {
  const claim = readJsonIfSound(claimFile(home, port), Claim);
  return claim !== undefined && isRunning(claim.pid);
}

function claimFile(home: string, port: number): string {
  return join(home, `port-${port}.json`);
}
