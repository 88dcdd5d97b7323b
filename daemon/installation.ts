import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that holds our package.json, whether this runs from source or from `dist/`. */
export const PACKAGE_ROOT: string = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')).version;

/** Where tokens, pairings, caches and default runs are kept. */
export function homeDir(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.TABWITNESS_HOME || join(homedir(), '.tabwitness'));
}

function findPackageRoot(dir: string): string {
  if (existsSync(join(dir, 'package.json')) || dirname(dir) === dir) return dir;
  return findPackageRoot(dirname(dir));
}

/** The built extension, ready to be loaded unpacked. */
export function extensionDir(browser: 'chrome' | 'firefox'): string {
  return join(PACKAGE_ROOT, 'dist/extension', browser);
}
