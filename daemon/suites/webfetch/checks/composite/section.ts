import { levelOf, lineIndexAt, linesOf } from '../../answer/markdown-lines.ts';
import { renderLine } from '../../answer/markdown-render.ts';
import { pipeTables } from '../../answer/pipe-tables.ts';
import type { Match, Pattern } from '../../python/pattern.ts';
import type { Group } from '../../task/composite.ts';

/** The part of the Markdown that a group reads. It is empty when a declared boundary is missing. */
export function sectionOf(markdown: string, group: Group): string {
  const { start_pattern: startPattern, end_pattern: endPattern } = group;
  const column =
    group.kind === 'named_link' && startPattern && endPattern
      ? columnUnder(startPattern, markdown)
      : undefined;
  if (column !== undefined) return column;
  const lines = linesOf(markdown);
  const boundary = (pattern: Pattern, from: number): Match | undefined => {
    const matches = [...pattern.matches(markdown, from)];
    const onHeading = ({ end, text }: Match): boolean =>
      levelOf(lines[lineIndexAt(lines, end - text.trimStart().length)]?.text ?? '') > 0;
    return matches.find(onHeading) ?? matches[0];
  };
  const start = startPattern ? boundary(startPattern, 0) : { start: 0, end: 0 };
  const end = start && endPattern ? boundary(endPattern, start.end) : { start: markdown.length };
  return start && end ? markdown.slice(start.start, end.start) : '';
}

function columnUnder(pattern: Pattern, markdown: string): string | undefined {
  for (const { header, rows } of pipeTables(markdown.split('\n'))) {
    const index = header.findIndex((cell) => pattern.fullMatch(renderLine(cell)));
    if (index >= 0) return rows.map((row) => row[index] ?? '').join('\n');
  }
  return undefined;
}
