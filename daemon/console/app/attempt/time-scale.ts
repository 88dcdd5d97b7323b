export interface Fold {
  from: number;
  to: number;
}

export interface TimeScale {
  folds: Fold[];
  /** Where a moment lies, from 0 to 1. */
  place(t: number): number;
}

const SHORTEST_FOLD_MS = 20_000;
const FOLD_SHARE = 0.12;
const MOST_FOLDED_SHARE = 0.5;

/** A scale on which each long stretch between two of the sorted `moments` takes a small, fixed width. */
export function timeScale(moments: readonly number[], shortestFoldMs = SHORTEST_FOLD_MS): TimeScale {
  const end = moments.at(-1) ?? 0;
  const folds = moments.flatMap((to, index) => {
    const from = moments[index - 1] ?? 0;
    return to - from >= shortestFoldMs ? [{ from, to }] : [];
  });
  const openMs = end - folds.reduce((sum, { from, to }) => sum + to - from, 0);
  const foldedShare = openMs > 0 ? Math.min(folds.length * FOLD_SHARE, MOST_FOLDED_SHARE) : 1;
  const place = (t: number): number => {
    let open = Math.max(0, Math.min(t, end));
    let crossed = 0;
    for (const { from, to } of folds) {
      const inside = Math.max(0, Math.min(t, to) - from);
      open -= inside;
      crossed += inside / (to - from);
    }
    return (
      (openMs > 0 ? (open / openMs) * (1 - foldedShare) : 0) +
      (crossed && (crossed / folds.length) * foldedShare)
    );
  };
  return { folds, place };
}
