import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a Node script, and exits if it fails. Its output goes to standard error, where progress belongs.
 * @param {string} script
 * @param {string[]} args
 * @param {{ quiet?: boolean }} [options] With `quiet`, the output is shown only on failure.
 * @returns {void}
 */
export function runNode(script, args, { quiet } = {}) {
  const output = quiet ? 'pipe' : 2;
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], {
    cwd: ROOT,
    stdio: ['ignore', output, output],
  });
  if (status === 0) return;
  if (quiet) console.error(`${stdout}${stderr}`);
  process.exit(status ?? 1);
}

/**
 * Runs an installed package's command without a shell, which also works on Windows.
 * @param {string} name
 * @param {string} command
 * @param {string[]} args
 * @returns {void}
 */
export function runTool(name, command, args) {
  const dir = join(ROOT, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
  runNode(join(dir, bin[command]), args, { quiet: true });
}
