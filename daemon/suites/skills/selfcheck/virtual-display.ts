import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';

export interface VirtualDisplay {
  /** The value for `DISPLAY`. */
  name: string;
  close(): void;
}

/** Starts Xvfb on a free display number. Undefined where it is not installed, or does not start. */
export function startVirtualDisplay(env: NodeJS.ProcessEnv): Promise<VirtualDisplay | undefined> {
  // With -terminate it ends with its last client, even if we are killed.
  const flags = ['-displayfd', '3', '-screen', '0', '1280x800x24', '-nolisten', 'tcp', '-terminate'];
  const child = spawn('Xvfb', flags, { env, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  return new Promise((resolve) => {
    child.once('error', () => resolve(undefined)).once('exit', () => resolve(undefined));
    (child.stdio[3] as Readable | null)?.once('data', (number) =>
      resolve({ name: `:${String(number).trim()}`, close: () => child.kill() }),
    );
  });
}
