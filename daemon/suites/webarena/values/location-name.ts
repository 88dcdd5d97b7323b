import { isFalsy } from '../python/json.ts';
import { printed } from '../python/text.ts';
import type { DataType } from './data-type.ts';

export const locationName: DataType<string> = {
  name: 'location-name',
  read(value) {
    if (value === null) return undefined;
    return isFalsy(value) ? '' : printed(value).toLowerCase();
  },
  equals(expected, actual, { rules }) {
    if (!expected || !actual) return expected === actual;
    const ours = sortedWords(expected);
    const theirs = sortedWords(actual);
    // The reference rounds to a whole percent and asks for 80.
    if (similarity(ours.join(' '), theirs.join(' ')) < 79.5) return false;
    return !(hasOwnWord(ours, theirs) && hasOwnWord(theirs, ours) && rules.has('fuzzy-name'));
  },
  show: (value) => value,
};

function sortedWords(name: string): string[] {
  return (name.match(/[a-z\d]+/g) ?? []).sort();
}

function similarity(a: string, b: string): number {
  const total = a.length + b.length;
  if (total === 0) return 100;
  return Math.min(a.length, b.length) < total / 4 ? 0 : (200 * commonLength(a, b)) / total;
}

/** The length of the longest common subsequence. */
function commonLength(a: string, b: string): number {
  let above = new Array<number>(b.length + 1).fill(0);
  for (const letter of a) {
    const row = [0];
    for (let at = 0; at < b.length; at++) {
      row.push(letter === b[at] ? (above[at] ?? 0) + 1 : Math.max(row[at] ?? 0, above[at + 1] ?? 0));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}

/** Whether some real word has no misspelt, shortened or joined-up counterpart among the others. */
function hasOwnWord(words: string[], others: string[]): boolean {
  const isAkin = (word: string, other: string): boolean =>
    similarity(word, other) >= 70 ||
    (Math.min(word.length, other.length) > 3 && (word.includes(other) || other.includes(word))) ||
    (word[0] === other[0] && commonLength(word, other) === Math.min(word.length, other.length));
  return words.some((word) => word.length > 3 && !others.some((other) => isAkin(word, other)));
}
