import type { Answer } from '../answer/answer.ts';
import { htmlText } from '../answer/html-text.ts';
import { select } from '../answer/html-tree.ts';
import { codeIn, replaceCode } from '../answer/markdown-code.ts';
import { unwrapLinks } from '../answer/markdown-links.ts';
import type { RequiredPattern } from '../task/task.ts';

export interface PatternResult {
  id: string;
  count: number;
  minimum: number;
  pass: boolean;
}

/** Counts the distinct matches of a pattern, or its distinct captures if it has groups. */
export function checkPattern(
  { id, pattern, minimum, match_scope }: RequiredPattern,
  answer: Answer,
): PatternResult {
  const distinct = new Set<string>();
  for (const text of textsIn(match_scope, answer)) {
    for (const match of (match_scope === 'code_compact' ? pattern : pattern.ignoringCase()).matches(text)) {
      distinct.add(pattern.groupCount > 0 ? match.groups.join('\0') : match.text);
    }
  }
  return { id, count: distinct.size, minimum, pass: distinct.size >= minimum };
}

function textsIn(scope: RequiredPattern['match_scope'], answer: Answer): string[] {
  if (scope === 'output') return [answer.raw];
  if (scope === 'code_compact') return codeOf(answer).map((code) => withoutGutter(code).replace(/\s/g, ''));
  if (answer.mode !== 'markdown') return [answer.visible];
  return [replaceCode(unwrapLinks(answer.visible), ({ content }) => content)];
}

function codeOf(answer: Answer): string[] {
  const tagged = select(answer.tree, 'pre, code:not(pre code)').map((node) =>
    answer.withCode(htmlText(node)),
  );
  if (answer.mode === 'html') return tagged;
  const fenced = answer.mode === 'markdown' ? codeIn(answer.markdown).map(({ content }) => content) : [];
  return tagged.length + fenced.length > 0 ? [...tagged, ...fenced] : [answer.visible];
}

/** Drops line numbers that count up by one, whether they open each line or stand in a column before the code. */
function withoutGutter(code: string): string {
  const lines = code.split('\n').filter((line) => line.trim());
  const column = lines.findIndex((line, index) => line.trim() !== String(index + 1));
  if (column >= 2) return lines.slice(column).join('\n');
  const numbers = lines.flatMap((line) => /^\s*(\d+)/.exec(line)?.[1] ?? []).map(Number);
  const countsUp = numbers.every((number, index) => number === (numbers[0] ?? 0) + index);
  const isGutter = countsUp && numbers.length >= Math.max(2, lines.length / 2);
  return isGutter ? code.replace(/^[ \t]*\d+(?:[ \t]*[|│:])?/gm, '') : code;
}
