import { z } from 'zod';
import type { Choices, WaitingTakeover } from './views.ts';

export const StartRequest = z.object({
  target: z.string().trim().min(1, 'choose a suite, or name a task file'),
  product: z.string().trim().min(1, 'name a product, or its description file'),
  browser: z.string().trim().min(1),
  tasks: z.string().optional(),
  repeat: z.string().optional(),
  concurrency: z.string().optional(),
  headed: z.boolean().optional(),
  /** The suite's own flags, by their long name. */
  flags: z.record(z.string(), z.union([z.string(), z.boolean()])).default({}),
});
export type StartRequest = z.infer<typeof StartRequest>;

/** What the console needs of the daemon that serves it. Runs are named by their absolute folder. */
export interface ConsoleHost {
  home: string;
  /** The folders of a run's attempts that are under way, or undefined when it is not running. */
  activeAttempts(runDir: string): ReadonlySet<string> | undefined;
  takeovers(): (Omit<WaitingTakeover, 'run'> & { runDir: string })[];
  choices(): Choices;
  /** Resolves with the run's folder as soon as it is planned. */
  start(request: StartRequest): Promise<string>;
  stop(runDir: string): void;
}
