import { type Block, linesOf, shownText } from './blocks.ts';

/** Lines on either side of an image that count as beside it. */
const NEAR = 6;

/** Blanks each alternative text that only repeats the text or another picture beside it, as a card's does. */
export function blankEchoes(blocks: Block[]): void {
  const lines = linesOf(blocks);
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const said = lines.map((line) => new Set(wordsOf(shownText(line))));
  for (const [index, line] of lines.entries()) {
    const near = said.slice(Math.max(0, index - NEAR), index + NEAR + 1);
    for (const run of line.filter(({ image }) => image)) {
      const words = wordsOf(run.text);
      const repeated = words.filter((word) => near.some((set) => set.has(word)));
      if (repeated.length >= 0.6 * words.length) run.text = '';
      for (const word of words) said[index]?.add(word);
    }
  }
}
