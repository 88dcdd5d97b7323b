export function byTask<T extends { task_id: string }>(attempts: readonly T[]): Map<string, T[]> {
  const tasks = new Map<string, T[]>();
  for (const attempt of attempts) {
    const repeats = tasks.get(attempt.task_id);
    if (repeats) repeats.push(attempt);
    else tasks.set(attempt.task_id, [attempt]);
  }
  return tasks;
}
