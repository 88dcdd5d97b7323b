export interface Interval {
  low: number;
  high: number;
}

export interface Times {
  samples: number;
  /** Null with no samples. */
  median_ms: number | null;
  p95_ms: number | null;
}

const Z_95 = 1.959963984540054;

/** The 95% Wilson score interval of a share. */
export function wilson(passed: number, samples: number): Interval {
  const z2 = Z_95 ** 2;
  const centre = (passed + z2 / 2) / (samples + z2);
  const half = (Z_95 * Math.sqrt((passed * (samples - passed)) / samples + z2 / 4)) / (samples + z2);
  return { low: passed === 0 ? 0 : centre - half, high: passed === samples ? 1 : centre + half };
}

/** The 95th percentile is by nearest rank, so it is a time that an attempt really took. */
export function timesOf(durations: readonly (number | undefined)[]): Times {
  const sorted = durations.filter((ms) => ms !== undefined).sort((a, b) => a - b);
  const samples = sorted.length;
  const lower = sorted[Math.floor((samples - 1) / 2)];
  const upper = sorted[Math.floor(samples / 2)];
  return {
    samples,
    median_ms: lower === undefined || upper === undefined ? null : (lower + upper) / 2,
    p95_ms: sorted[Math.ceil((samples * 95) / 100) - 1] ?? null,
  };
}
