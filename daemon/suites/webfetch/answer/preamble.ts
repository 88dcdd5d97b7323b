// What is done to a Markdown answer, or one of unknown format, before anything reads it.
import { strip } from '../python/strings.ts';
import { linksIn } from './markdown-links.ts';

export function splitFrontMatter(text: string): { body: string; title?: string } {
  const [whole, block] = /^---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s.exec(text) ?? [];
  if (whole === undefined || block === undefined) return { body: text };
  const lines = block.split('\n').filter((line) => !/^(?:$|[\s#])/.test(line));
  if (lines.length === 0 || !lines.every((line) => /^[\p{L}\p{N}_][\p{L}\p{N}_.:-]*:(?:\s|$)/u.test(line))) {
    return { body: text };
  }
  const title = lines.find((line) => line.startsWith('title:'))?.slice('title:'.length);
  return { body: text.slice(whole.length), title: title && strip(title, ' \t"\'') };
}

/** Un-indents the two layouts of a card that converters write, and that would otherwise be code. */
export function unindentCards(text: string, isDate: (line: string) => boolean): string {
  return text.replace(
    /^(?: {4}|\t).*(?:\n+(?: {4}|\t).*){0,5}(?=\n+[\p{L}\p{N}"“'‘])/gmu,
    (block, at: number) => {
      const lines = block.split('\n').map((line) => line.trim());
      const card = lines.filter(Boolean).join('\n');
      const above =
        text
          .slice(Math.max(0, at - 4096), at)
          .trimEnd()
          .split('\n')
          .at(-1) ?? '';
      const fits = [card, `${above}\n${card}`].some(
        (layout) => isDatedCard(layout, isDate) || isImageCard(layout),
      );
      return fits ? lines.join('\n') : block;
    },
  );
}

function isDatedCard(layout: string, isDate: (line: string) => boolean): boolean {
  const [, date = '', rest = ''] = /^([^#]+)#{1,6}\s+(\[.*)$/s.exec(layout) ?? [];
  return isDate(date.trim()) && linksIn(rest, rest)[0]?.end === rest.length;
}

function isImageCard(layout: string): boolean {
  const [image, title, extra] = linksIn(layout, layout);
  return (
    /^\s*[-*+]\s+\[\s*!\[/.test(layout) && !extra && title?.end === layout.length && image?.url === title.url
  );
}
