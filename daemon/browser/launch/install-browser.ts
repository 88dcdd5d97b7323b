import { spawnSync } from 'node:child_process';
import { Browser, detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';
import which from 'which';
import { messageOf } from '../../../shared/message-of.ts';
import { SetupError } from '../../errors.ts';
import { downloadDir, findBrowser } from './find-browser.ts';

const BY_HAND: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

/** Finds a browser, or gets one: Debian's as root with apt, otherwise Chrome for Testing. */
export async function ensureBrowser(env: NodeJS.ProcessEnv, say: (line: string) => void): Promise<string> {
  const installed = findBrowser(env);
  if (installed) return installed;

  if (process.getuid?.() === 0 && which.sync('apt-get', { path: env.PATH, nothrow: true })) {
    say("No Chromium or Chrome was found. Installing Debian's chromium with apt-get.");
    for (const args of [['update'], ['install', '--yes', 'chromium']]) {
      spawnSync('apt-get', ['-qq', ...args], {
        stdio: ['ignore', 'ignore', 2],
        env: { ...env, DEBIAN_FRONTEND: 'noninteractive' },
      });
    }
    const fromApt = findBrowser(env);
    if (fromApt) return fromApt;
  }

  say(`No Chromium or Chrome was found. Downloading Chrome for Testing into ${downloadDir(env)}.`);
  try {
    const platform = detectBrowserPlatform();
    if (!platform) throw new Error('there is no build for this platform');
    const buildId = await resolveBuildId(Browser.CHROME, platform, 'stable');
    return (await install({ browser: Browser.CHROME, buildId, cacheDir: downloadDir(env) })).executablePath;
  } catch (error) {
    const command = BY_HAND[process.platform] ?? 'sudo apt-get install chromium';
    throw new SetupError(
      `The download failed (${messageOf(error)}). Install a browser with:\n\n  ${command}`,
    );
  }
}
