import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { killTree } from './kill-tree.ts';
import type { Leftover } from './reaper.ts';

// Standard input ends when the daemon does, however it ends.
const leftovers = new Map<number, Leftover>();
for await (const line of createInterface({ input: process.stdin })) {
  const [id, leftover]: [number, Leftover | null] = JSON.parse(line);
  if (leftover) leftovers.set(id, leftover);
  else leftovers.delete(id);
}
for (const { tree } of leftovers.values()) if (tree) killTree(tree);
for (const { dir } of leftovers.values())
  if (dir) rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
