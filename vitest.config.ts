import { defineConfig } from 'vitest/config';

/** These start the built command, or a browser. */
const END_TO_END = ['test/e2e/**/*.test.ts', 'test/compatibility/format-*.test.ts'];

/** These need no browser, but go through a whole corpus, or through megabytes to reach a limit. */
const LARGE_INPUTS = [
  'test/**/corpus.test.ts',
  'test/shared/recorder/redaction/{saved-pages,redact-event}.test.ts',
  'test/daemon/console/share.test.ts',
  'test/daemon/suites/webarena/response.test.ts',
];

/** These replace globals, or read the log that a whole process shares. */
const CHANGE_THE_PROCESS = [
  'test/extension/link/*.test.ts',
  'test/compatibility/link-*.test.ts',
  'test/daemon/diagnostic-log.test.ts',
];

/** A browser that falls half a minute behind stops the extension's worker, so this gets both cores. */
const FILL_THE_MACHINE = ['test/real/burst.test.ts'];

export default defineConfig({
  oxc: { jsx: { importSource: 'preact' } },
  test: {
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/wake-thread-pool.ts',
    // Limits only catch hangs: no test measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    // Where files share their modules (`isolate: false`), loading them anew would take seconds for each file.
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...END_TO_END, ...CHANGE_THE_PROCESS, ...LARGE_INPUTS, 'test/real/**'],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'unit-alone', include: CHANGE_THE_PROCESS } },
      { extends: true, test: { name: 'large', include: LARGE_INPUTS } },
      { extends: true, test: { name: 'e2e', include: END_TO_END, isolate: false, unstubEnvs: true } },
      {
        extends: true,
        test: {
          name: 'real',
          include: ['test/real/**/*.test.ts'],
          exclude: FILL_THE_MACHINE,
          maxConcurrency: 2,
        },
      },
      { extends: true, test: { name: 'real-alone', include: FILL_THE_MACHINE, sequence: { groupOrder: 1 } } },
    ],
  },
});
