import type { Element } from 'domhandler';
import type { Answer } from '../../answer/answer.ts';
import { htmlText } from '../../answer/html-text.ts';
import { closest, headingLevel } from '../../answer/html-tree.ts';
import {
  isRule,
  levelOf,
  listIndentOf,
  withHashHeadings,
  withoutMarker,
} from '../../answer/markdown-lines.ts';
import { render } from '../../answer/markdown-render.ts';
import { CARD_EDGE, HEADING } from '../../answer/marks.ts';
import { collapse } from '../../python/strings.ts';

/** A rendered line that is not blank. */
export interface CardLine {
  text: string;
  /** Its level as a heading, else 0. */
  level: number;
  /** Its indent as a list item. */
  indent?: number;
  followsBlank: boolean;
}

/** The lines of an HTML answer, cut into stretches at the edges of its cards. */
export function htmlCardLines({ tree }: Answer, skips: (element: Element) => boolean): CardLine[][] {
  const around = (element: Element): [string, string] | undefined => {
    const level = headingLevel(element);
    if (level) return [`${HEADING}${level}\n`, ''];
    return isCard(element) ? [`\n${CARD_EDGE}\n`, `\n${CARD_EDGE}\n`] : undefined;
  };
  const stretches: CardLine[][] = [[]];
  let level = 0;
  for (const line of htmlText(tree, { around, skips }).split('\n')) {
    if (line === CARD_EDGE) stretches.push([]);
    else if (!line.startsWith(HEADING))
      stretches.at(-1)?.push({ text: collapse(line), level, followsBlank: false });
    level = line.startsWith(HEADING) ? Number(line[1]) : 0;
  }
  return stretches;
}

function isCard(element: Element): boolean {
  const isExplicit = (node: Element): boolean => node.name === 'article' || node.attribs.role === 'listitem';
  if (isExplicit(element)) return true;
  return element.name === 'li' && !closest(element, (node) => node.name === 'li' || isExplicit(node));
}

export function markdownCardLines(markdown: string): CardLine[] {
  const lines = withHashHeadings(render(markdown, true).split('\n'));
  const found: CardLine[] = [];
  let followsBlank = true;
  // A marker with nothing after it, as an image leaves, goes to the next line that has text.
  let marked = '';
  for (const line of lines) {
    const text = isRule(line) ? '' : collapse(withoutMarker(line));
    if (!marked || withoutMarker(line) !== line.trim()) marked = line.trim() && line;
    if (text) {
      found.push({ text, level: levelOf(marked), indent: listIndentOf(marked), followsBlank });
      marked = '';
    }
    followsBlank = text === '';
  }
  return found;
}

export function plainCardLines(text: string): CardLine[] {
  const lines = text.split('\n').map(collapse);
  return lines.flatMap((line, index) =>
    line ? [{ text: line, level: 0, followsBlank: !lines[index - 1] }] : [],
  );
}

/** Cuts lines into runs that each begin with a line that `starts` one. Lines before the first are dropped. */
export function runsOf(lines: CardLine[], starts: (line: CardLine, index: number) => boolean): CardLine[][] {
  const runs: CardLine[][] = [];
  lines.forEach((line, index) => {
    if (starts(line, index)) runs.push([]);
    runs.at(-1)?.push(line);
  });
  return runs;
}

/** The text of the lines, up to the first later one that `ends` it. */
export function joinUntil(lines: CardLine[], ends: (line: CardLine) => boolean = () => false): string {
  const end = lines.findIndex((line, index) => index > 0 && ends(line));
  return lines
    .slice(0, end < 0 ? undefined : end)
    .map(({ text }) => text)
    .join(' ');
}
