import { runInNewContext } from 'node:vm';
import { FetchFailure } from './answer.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A moment by which some work must be done. */
export class Deadline {
  readonly #at: number;

  constructor(ms: number) {
    this.#at = performance.now() + ms;
  }

  get left(): number {
    return Math.max(0, this.#at - performance.now());
  }

  /** Runs work that never yields, and breaks it off at the deadline. */
  run<T>(work: () => T): T {
    try {
      return runInNewContext(
        'work()',
        { work },
        { timeout: Math.min(Math.ceil(this.left) + 1, LONGEST_TIMER_MS) },
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new FetchFailure('timeout', 'The page is too large to read within the time limit.');
    }
  }

  /** The work's result, or `undefined` if the deadline comes first. A hung page never answers a command. */
  async race<T>(work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.min(this.left, LONGEST_TIMER_MS));
    });
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }
}
