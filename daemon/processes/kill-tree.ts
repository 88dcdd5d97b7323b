import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** A process that we started as the leader of its own group. */
export interface Tree {
  pid: number;
  /** A value that only its environment holds. On Linux it finds children that left both group and parent. */
  marker?: string;
}

/** Ends a process that we started, and all that it started. */
export function killTree({ pid, marker }: Tree): void {
  if (process.platform === 'win32') {
    attempt(() => execFileSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' }));
    return;
  }
  const processes = listProcesses();
  const isMarked = (id: number): boolean =>
    marker !== undefined &&
    (attempt(() => readFileSync(`/proc/${id}/environ`, 'latin1'))?.includes(marker) ?? false);
  const doomed = new Set(
    processes.filter(({ id, group }) => group === pid || isMarked(id)).map(({ id }) => id),
  );
  // A set visits what is added while it is walked, so this reaches every descendant.
  for (const ancestor of doomed)
    for (const { id, parent } of processes) if (parent === ancestor) doomed.add(id);
  for (const id of [-pid, ...doomed]) attempt(() => process.kill(id, 'SIGKILL'));
}

function listProcesses(): { id: number; parent: number; group: number }[] {
  const rows = existsSync('/proc/self/stat')
    ? readdirSync('/proc')
        .filter((name) => /^\d+$/.test(name))
        .map(
          (id) => attempt(() => readFileSync(`/proc/${id}/stat`, 'latin1').replace(/ \(.*\) \S/s, '')) ?? '',
        )
    : (attempt(() => execFileSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' })) ?? '').split(
        '\n',
      );
  return rows.flatMap((row) => {
    const [id, parent = 0, group = 0] = row.trim().split(/\s+/, 3).map(Number);
    return id ? [{ id, parent, group }] : [];
  });
}

/** Any process can end between our listing it and our touching it. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
