/** A moment by which some work must be done. */
export class Deadline {
  readonly #at: number;

  constructor(ms: number) {
    this.#at = performance.now() + ms;
  }

  get left(): number {
    return Math.max(0, this.#at - performance.now());
  }

  /** The work's result, or `undefined` if the deadline comes first. A hung page never answers a command. */
  async race<T>(work: Promise<T>): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.min(this.left, 2 ** 31 - 1));
    });
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }
}
