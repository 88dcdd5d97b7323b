import { closest, distance } from 'fastest-levenshtein';

/** The end of a message about an unknown name: the nearest known one, or else all of them. */
export function didYouMean(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'remove it.';
  const nearest = closest(name.toLowerCase(), known);
  if (distance(name.toLowerCase(), nearest) <= Math.max(2, name.length / 3))
    return `did you mean "${nearest}"?`;
  return `choose from ${known.slice(0, 20).join(', ')}${known.length > 20 ? ', ...' : '.'}`;
}
