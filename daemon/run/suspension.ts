import { uptime } from 'node:os';

const TICK_MS = 1000;
const SHORTEST_MS = 5000;

/**
 * Notices when the computer slept or the daemon was frozen. The system's uptime runs on through both,
 * and a change of the system clock does not move it.
 */
export class SuspensionWatch {
  readonly #onSuspension: (ms: number) => void;
  readonly #timer: NodeJS.Timeout = setInterval(() => this.check(), TICK_MS);
  #last = read();

  constructor(onSuspension: (ms: number) => void) {
    this.#onSuspension = onSuspension;
  }

  /** Also called before a deadline is acted on, which after a sleep can come ahead of the next tick. */
  check(): void {
    const [before, now] = [this.#last, read()];
    this.#last = now;
    const elapsed = now.uptimeMs - before.uptimeMs;
    // A daemon that was merely busy has used the processor meanwhile.
    if (elapsed > TICK_MS + SHORTEST_MS && now.cpuMs - before.cpuMs < elapsed / 20)
      this.#onSuspension(elapsed);
  }

  stop(): void {
    this.check();
    clearInterval(this.#timer);
  }
}

function read(): { uptimeMs: number; cpuMs: number } {
  const { user, system } = process.cpuUsage();
  return { uptimeMs: uptime() * 1000, cpuMs: (user + system) / 1000 };
}
