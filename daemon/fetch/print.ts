import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Answer, FetchedFile } from './answer.ts';

export type SavedFile = { path: string; mime: string; bytes: number; sha256: string };

/** Saves a file in a folder named for its hash, so that two files of one name never replace each other. */
export function saveFile({ name, mime, bytes }: FetchedFile, dir: string): SavedFile {
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const path = join(dir, sha256.slice(0, 12), name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return { path, mime, bytes: bytes.length, sha256 };
}

/** Content goes to stdout, and all that is said about it to stderr. */
export function printAnswer(
  answer: Answer,
  files: SavedFile[],
  { json, labelled }: { json: boolean; labelled: boolean },
): void {
  const { url, ok, reason, content } = answer;
  if (json) console.log(JSON.stringify({ ...answer, files }));
  else if (ok) console.log(labelled ? `==> ${url} <==\n${content}\n` : content);
  // A reason can quote the page, and a terminal obeys control characters.
  if (reason) console.error(`${url}: ${ok ? '' : 'no content. '}${reason.replace(/\p{Cc}/gu, ' ')}`);
  for (const { path } of files) console.error(`Saved ${path}`);
}
