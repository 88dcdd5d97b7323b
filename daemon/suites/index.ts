import type { Suite } from '../run/suite.ts';

export interface SuiteEntry {
  /** The suite's own flags for `run`, as commander takes them. */
  flags: [flag: string, description: string][];
  /** A command of ours uses it, and the operator is not offered it. */
  isInternal?: boolean;
  load(): Promise<{ suite: Suite }>;
}

/** The suite that takes a task file or a folder of them, and that the operator never names. */
export const TASK_FILE_SUITE = 'custom';

/** Every suite, by name. `--help` reads this file, so it imports no suite until one is used. */
export const SUITES: Record<string, SuiteEntry> = {
  tab: { flags: [], isInternal: true, load: () => import('./tab/suite.ts') },
  custom: { flags: [], load: () => import('./custom/suite.ts') },
  skills: {
    flags: [['--hold <time>', 'skills: shorten the 45-minute hold, which makes the run a rehearsal']],
    load: () => import('./skills/index.ts'),
  },
};
