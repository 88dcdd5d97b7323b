import { deferred } from '../../shared/deferred.ts';
import { InputError } from '../errors.ts';
import type { Attempt } from './attempt.ts';

const turns = new WeakMap<Attempt, ManualTurn>();

/** Undefined for an attempt that no operator performs. */
export function manualTurnOf(attempt: Attempt): ManualTurn | undefined {
  return turns.get(attempt);
}

/** The operator's part in one manual attempt: Start, and then the reply. Either can come from any place. */
export class ManualTurn {
  isStarted = false;
  /** The lines of a reply that is being typed in the terminal. They are kept if the attempt ends first. */
  readonly draft: string[] = [];
  readonly #attempt: Attempt;
  readonly #started = deferred();
  readonly #replied = deferred<string>();

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    turns.set(attempt, this);
    attempt.emit('change');
  }

  get whenStarted(): Promise<void> {
    return this.#started.promise;
  }

  get whenReplied(): Promise<string> {
    return Promise.race([this.#replied.promise, this.#attempt.whenEnding.then(() => this.draft.join('\n'))]);
  }

  start(): void {
    this.isStarted = true;
    this.#started.resolve();
    this.#attempt.emit('change');
  }

  reply(text: string): void {
    if (!this.isStarted) throw new InputError('Start the attempt first.');
    this.#replied.resolve(text);
  }
}
