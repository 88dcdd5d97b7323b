import type { Document } from 'domhandler';
import { htmlText } from '../../answer/html-text.ts';
import { select } from '../../answer/html-tree.ts';
import { LIST_MARK } from '../../answer/markdown-lines.ts';
import { linksInLabel } from '../../answer/markdown-links.ts';
import { renderLine } from '../../answer/markdown-render.ts';
import { keyOf } from '../../python/strings.ts';
import type { Fields } from '../records.ts';
import { type CardLine, runsOf } from './card-lines.ts';
import { valueIn } from './values.ts';

/** The cards are the list items, else the deepest headings, else the blocks between blank lines. */
export function namesAndDescriptions(lines: CardLine[]): Fields[] {
  const cards = listItems(lines) ?? deepestHeadings(lines) ?? blocks(lines);
  return cards.map((card) => recordOf(card.map(({ text }) => text)));
}

/** The cards of an HTML answer, if its tags mark any. */
export function taggedNamesAndDescriptions(tree: Document): Fields[] | undefined {
  for (const selector of ['li:not(:has(li))', ':is(article, section):not(:has(article, section))']) {
    const cards = select(tree, selector).map((card) =>
      htmlText(card, {
        around: ({ name }) => (name === 'a' || name === 'strong' || name === 'b' ? ['', '\n'] : undefined),
      }).split('\n'),
    );
    // A menu of bare links is no list of cards.
    if (cards.some((card) => card.length > 1)) return cards.map(recordOf);
  }
  return undefined;
}

/** A list item that opens with a link is named by it, even when its description shares the line. */
export function breakAfterLinkedName(line: string): string {
  const marker = LIST_MARK.exec(line)?.[0];
  const link = marker && linksInLabel(line).find(({ isImage, label }) => !isImage && renderLine(label));
  if (!link || renderLine(line.slice(marker.length, link.start)) || line[link.end] !== ' ') return line;
  return `${line.slice(0, link.end)}\n${line.slice(link.end).replace(/^[ :–—-]+/, '')}`;
}

function recordOf([first = '', ...rest]: string[]): Fields {
  const name = valueIn(first, 'name');
  if (rest.length > 1 && keyOf(rest.at(-1) ?? '') === keyOf(name)) rest.pop();
  return { name, description: valueIn(rest.join(' '), 'description') };
}

function listItems(lines: CardLine[]): CardLine[][] | undefined {
  const isItem = ({ indent }: CardLine): boolean => indent !== undefined;
  const items = runsOf(lines, (line) => isItem(line) || line.level > 0).filter(
    ([first]) => first && isItem(first),
  );
  return items.length > 0 ? items : undefined;
}

function deepestHeadings(lines: CardLine[]): CardLine[][] | undefined {
  const deepest = lines.reduce((most, { level }) => Math.max(most, level), 0);
  return deepest
    ? runsOf(lines, ({ level }) => level > 0).filter(([first]) => first?.level === deepest)
    : undefined;
}

function blocks(lines: CardLine[]): CardLine[][] {
  const paragraphs = runsOf(lines, ({ followsBlank }, index) => followsBlank || index === 0);
  const cards: CardLine[][] = [];
  for (let index = 0; index < paragraphs.length; index++) {
    const [first = [], second = [], third = []] = paragraphs.slice(index, index + 3);
    if (
      first.length === 1 &&
      third.length === 1 &&
      keyOf(first[0]?.text ?? '') === keyOf(third[0]?.text ?? '')
    ) {
      cards.push([...first, ...second]);
      index += 2;
    } else if (first.length > 1) {
      cards.push(first);
    }
  }
  return cards;
}
