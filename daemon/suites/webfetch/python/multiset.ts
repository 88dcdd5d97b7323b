export type Multiset = Map<string, number>;

export function countAll(items: Iterable<string>): Multiset {
  const counts: Multiset = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export function sizeOf(counts: Multiset): number {
  let size = 0;
  for (const count of counts.values()) size += count;
  return size;
}

export function overlapOf(wanted: Multiset, found: Multiset): number {
  let overlap = 0;
  for (const [item, count] of wanted) overlap += Math.min(count, found.get(item) ?? 0);
  return overlap;
}

/** A ratio as the metrics report it. Gates use the unrounded value. */
export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : Number((part / whole).toFixed(4));
}
