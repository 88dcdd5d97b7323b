import type { Planned } from '../store/run-file.ts';
import type { Task } from './suite.ts';

/**
 * One shard's part of a plan. A lane stays whole, and each goes, largest first, to the shard that has
 * least so far; nothing but the plan decides, so every machine splits it in the same way.
 */
export function shardOf(
  plan: Planned[],
  tasks: Task[],
  { index, count }: { index: number; count: number },
): Planned[] {
  const lanes = new Map(tasks.map((task) => [task.id, task.lane]));
  const groups = new Map<string, Planned[]>();
  for (const planned of plan) {
    const lane = lanes.get(planned.task_id);
    const key = lane === undefined ? planned.dir : `lane ${lane}`;
    const group = groups.get(key) ?? [];
    group.push(planned);
    groups.set(key, group);
  }
  const sizes: number[] = Array(Math.min(count, groups.size)).fill(0);
  const own = new Set<Planned>();
  for (const group of [...groups.values()].sort((a, b) => b.length - a.length)) {
    const emptiest = sizes.reduce((best, size, shard) => (size < (sizes[best] ?? 0) ? shard : best), 0);
    sizes[emptiest] = (sizes[emptiest] ?? 0) + group.length;
    if (emptiest === index - 1) for (const planned of group) own.add(planned);
  }
  return plan.filter((planned) => own.has(planned));
}
