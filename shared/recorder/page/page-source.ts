import type { Body } from '../../evidence/content.ts';

/** A way to reach one tab's page: the debugger, or the extension's scripting. */
export interface PageSource {
  /**
   * Calls a function from `in-page/` in the recorder's world of every frame, and gives the answers of the frames
   * that gave one in time. It rejects if the top frame did not.
   */
  inFrames<Args extends boolean[]>(call: (...args: Args) => unknown, ...args: Args): Promise<unknown[]>;
  screenshot(): Promise<Body>;
  /** The product's own doing that keeps the page from being read, if there is any. */
  blockedBy?(): string | undefined;
  /** Leaves the page as if it had never been watched. */
  release?(): Promise<void>;
}
