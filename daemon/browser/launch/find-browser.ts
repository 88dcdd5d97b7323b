import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { SetupError } from '../../errors.ts';
import { homeDir } from '../../installation.ts';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome'];

/** Where a downloaded Chrome for Testing is kept. */
export function downloadDir(env: NodeJS.ProcessEnv): string {
  return join(homeDir(env), 'browsers');
}

/** The browser to launch: the operator's choice, an installed one, or one that we downloaded. */
export function findBrowser(env: NodeJS.ProcessEnv): string | undefined {
  const find = (name: string): string | undefined =>
    which.sync(name, { path: env.PATH, nothrow: true }) ?? undefined;
  if (env.TABWITNESS_BROWSER) {
    const chosen = find(env.TABWITNESS_BROWSER);
    if (chosen) return chosen;
    throw new SetupError(
      `TABWITNESS_BROWSER: there is no browser at "${env.TABWITNESS_BROWSER}". Set it to Chromium's or Chrome's path, or unset it.`,
    );
  }
  return COMMANDS.map(find).find(Boolean) ?? [...usualPlaces(env), ...downloaded(env)].find(existsSync);
}

export function requireBrowser(env: NodeJS.ProcessEnv): string {
  const browser = findBrowser(env);
  if (browser) return browser;
  throw new SetupError(
    'No Chromium or Chrome was found. Run "tabwitness doctor --install" to get one, or set TABWITNESS_BROWSER to its path.',
  );
}

function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'darwin') {
    return ['/Applications', join(homedir(), 'Applications')].flatMap((dir) =>
      ['Chromium', 'Google Chrome'].map((name) => join(dir, `${name}.app/Contents/MacOS`, name)),
    );
  }
  return [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']].flatMap((dir) =>
    dir ? ['Chromium', 'Google/Chrome'].map((name) => join(dir, name, 'Application/chrome.exe')) : [],
  );
}

function downloaded(env: NodeJS.ProcessEnv): string[] {
  const inside = (dir: string): string[] =>
    existsSync(dir)
      ? readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
          entry.isDirectory() ? join(dir, entry.name) : [],
        )
      : [];
  const programs = [
    'chrome',
    'chrome.exe',
    'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing',
  ];
  return inside(join(downloadDir(env), 'chrome'))
    .reverse()
    .flatMap(inside)
    .flatMap((dir) => programs.map((program) => join(dir, program)));
}
