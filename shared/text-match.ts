/**
 * Whether `wanted` is in `text`, with case and runs of white space ignored, and not inside a longer
 * number. Zeros that only pad a number make it no longer: 170 is in `000170` and `170.00`, not in `1700`.
 */
export function containsText(text: string, wanted: string): boolean {
  return textMatcher(text)(wanted);
}

/** `containsText` for one text and many questions: the text is prepared once. */
export function textMatcher(text: string): (wanted: string) => boolean {
  const haystack = fold(text);
  const plain = haystack.replace(GROUP_SPACES, ' ');
  let numbers: Span[] | undefined;
  return (wanted) => {
    const needle = fold(wanted).replace(GROUP_SPACES, ' ');
    if (needle === '') return false;
    for (let start = plain.indexOf(needle); start !== -1; start = plain.indexOf(needle, start + 1)) {
      numbers ??= findNumbers(haystack);
      const end = start + needle.length;
      if (startsCleanly(haystack, numbers, start) && endsCleanly(haystack, numbers, end)) return true;
    }
    return false;
  };
}

/** Whether `text` is `wanted` and no more, by the same rules. */
export function isSameText(text: string, wanted: string): boolean {
  return fold(text) === fold(wanted) || (/^\d+([.,]\d+)?$/.test(text.trim()) && containsText(text, wanted));
}

type Span = { start: number; end: number };

/** Stands for a no-break or thin space between groups of digits, as in French `1 170`. */
const GROUP_SPACE = '\u202f';
const GROUP_SPACES = /\u202f/g;

function fold(text: string): string {
  return text
    .replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, '')
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .normalize('NFC')
    .replace(/\s+/g, (space: string, at: number, whole: string) =>
      /^[\u00a0\u2009\u202f]$/.test(space) &&
      /^\d\s\d{3}(?!\d)/.test(whole.slice(Math.max(0, at - 1), at + 5))
        ? GROUP_SPACE
        : ' ',
    )
    .trim();
}

/** A sign or a bare decimal point belongs to a number only where a word could begin: not in `ORD-170`. */
const NUMBER = /(?:(?<![^\s(=:$€£])[-−]?\.?)?\p{Nd}+(?:[.,'’\u202f]\p{Nd}+)*/gu;
const GROUPED = /^\D*\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?$/;

function findNumbers(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: number, index } of text.matchAll(NUMBER)) {
    const parts = number.split(',');
    // `11,12,13` can only be a list.
    const isList = parts.length > 2 && !GROUPED.test(number);
    let start = index;
    for (const part of isList ? parts : [number]) {
      spans.push({ start, end: start + part.length });
      start += part.length + 1;
    }
  }
  return spans;
}

/** The number that a cut before `position` would split. */
function numberAround(numbers: Span[], position: number): Span | undefined {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle]?.end ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  const number = numbers[low];
  return number && number.start < position ? number : undefined;
}

const MOST_PADDING = 64;

function startsCleanly(text: string, numbers: Span[], start: number): boolean {
  const number = numberAround(numbers, start);
  if (!number) return true;
  return start - number.start <= MOST_PADDING && /^0+\d$/.test(text.slice(number.start, start + 1));
}

function endsCleanly(text: string, numbers: Span[], end: number): boolean {
  const number = numberAround(numbers, end);
  if (!number) return true;
  // Three zeros could be thousands, and a second point makes a version or a date.
  const [, point] = /^([.,])00?$/.exec(text.slice(end, Math.min(number.end, end + 4))) ?? [];
  return point !== undefined && !text.slice(number.start, end).includes(point);
}
