import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../../shared/message-of.ts';
import { SetupError } from '../../errors.ts';
import { sha256 } from '../../sha256.ts';

/** Release 1.2.3 of ServiceNow/webarena-verified. */
export const PINNED_COMMIT = '6473f72db5dcefc97b5725b59e734504edc28a21';
const UPSTREAM = `https://raw.githubusercontent.com/ServiceNow/webarena-verified/${PINNED_COMMIT}/assets/dataset`;
const TIMEOUT_MS = 60_000;
const MOST_BYTES = 16 * 1024 * 1024;

export interface PinnedFile {
  /** Below upstream's `assets/dataset`. */
  path: string;
  sha256: string;
}

/** Makes sure that `target` is the pinned file, downloading it when it is missing or damaged. */
export async function ensurePinned(
  pinned: PinnedFile,
  target: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  if (existsSync(target) && sha256(readFileSync(target)) === pinned.sha256) return;
  const url = `${(env.TABWITNESS_WEBARENA_MIRROR || UPSTREAM).replace(/\/$/, '')}/${pinned.path}`;
  const bytes = await download(url);
  if (sha256(bytes) !== pinned.sha256) {
    throw new SetupError(
      `${url} has the SHA-256 ${sha256(bytes)}, not ${pinned.sha256}, so it was not kept.`,
    );
  }
  mkdirSync(dirname(target), { recursive: true });
  const partial = `${target}.${process.pid}.part`;
  writeFileSync(partial, bytes);
  renameSync(partial, target);
}

async function download(url: string): Promise<Buffer> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error('it is far larger than the pinned file');
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const why = messageOf((error instanceof Error && error.cause) || error);
    throw new SetupError(
      `Could not download ${url} (${why}). To work offline, pass --dataset with a copy of webarena-verified.json.`,
    );
  }
}
