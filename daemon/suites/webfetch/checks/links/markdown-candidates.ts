import { hasDateOrTime, isOnlyDateOrTime } from '../../answer/dates.ts';
import { filledLines } from '../../answer/html-text.ts';
import {
  isRule,
  LIST_MARK,
  levelOf,
  withoutHeadingMark,
  withoutMarker,
} from '../../answer/markdown-lines.ts';
import { linksIn, linksInLabel, type MarkdownLink, withoutImages } from '../../answer/markdown-links.ts';
import { renderLine } from '../../answer/markdown-render.ts';
import type { Pattern } from '../../python/pattern.ts';
import { keyOf } from '../../python/strings.ts';
import type { Candidate } from './link-records.ts';

export interface PlacedCandidate extends Candidate {
  start: number;
  end: number;
}

const HARMLESS_PREFIX = /^[\s\d#>*+\-.)|/:•·●▪◦,，、;；]*$/;
const LONGEST_CAPTION = 1000;

/** The links that stand as records: those that no word precedes on their line. */
export function markdownCandidates(text: string, labelPattern?: Pattern): PlacedCandidate[] {
  const all = linksIn(text);
  const starts = all.map(({ start }) => start);
  let index = 0;
  return [...rowsOf(text, all)].flatMap((row) => {
    const links = row.filter(({ link }) => !link.isImage);
    const covered = links.reduce((sum, { link }) => sum + link.end - link.start, 0);
    const [first, last] = [row[0], row.at(-1)?.link];
    const lineEnd = text.indexOf('\n', last?.end);
    const line = text
      .slice((first?.link.start ?? 0) - (first?.before.length ?? 0), lineEnd < 0 ? undefined : lineEnd)
      .trim();
    const isMenu = links.length >= 3 && covered >= 0.8 * line.length;
    let isHarmless = true;
    return row.flatMap(({ link, before }) => {
      const next = starts[++index] ?? text.length;
      isHarmless &&= HARMLESS_PREFIX.test(before.replaceAll('\\', ''));
      if (link.isImage || (!link.isTag && /^[#?]/.test(link.url))) return [];
      if (!(link.isTag || isHarmless || isMenu || (links.length === 1 && isLeadIn(before, line)))) return [];
      const name = labelPattern
        ? labelPattern.search(labelText(link))?.named.label
        : nameOf(link, text, next);
      return name === undefined ? [] : [{ name, url: link.url, start: link.start, end: link.end }];
    });
  });
}

/** The links of each line, each with the text since the link before it. */
function* rowsOf(text: string, links: MarkdownLink[]): Generator<{ link: MarkdownLink; before: string }[]> {
  let row: { link: MarkdownLink; before: string }[] = [];
  let from = 0;
  for (const link of links) {
    const gap = text.slice(from, link.start);
    if (gap.includes('\n') && row.length > 0) {
      yield row;
      row = [];
    }
    row.push({ link, before: gap.slice(gap.lastIndexOf('\n') + 1) });
    from = link.end;
  }
  if (row.length > 0) yield row;
}

/** A date, or an italic `[category]` in a bold line. */
function isLeadIn(prefix: string, line: string): boolean {
  if (isOnlyDateOrTime(renderLine(withoutMarker(prefix)))) return true;
  const isCategory = /^\*\*\s*([*_])\\?\[[^\]]+\]\1\s*$/.test(withoutMarker(prefix));
  return isCategory && line.endsWith('**');
}

/** A label as it is read, line by line, without its images. */
export function labelText({ label }: MarkdownLink): string {
  return filledLines(withoutImages(label))
    .map((line) => renderLine(withoutHeadingMark(line.replace(/\\+$/, ''))))
    .filter(Boolean)
    .join('\n');
}

function nameOf(link: MarkdownLink, text: string, nextLink: number): string {
  const label = labelText(link);
  if (label === '') return link.isTag ? '' : captionOf(link, text, nextLink);
  const [first = '', ...later] = label.split(/ [|•·] /);
  return later.length >= 2 && later.some(hasDateOrTime) ? first : label;
}

function captionOf(link: MarkdownLink, text: string, nextLink: number): string {
  const following = text.slice(link.end, link.end + LONGEST_CAPTION);
  const image = linksInLabel(link.label).find(({ isImage }) => isImage);
  if (!image) return modelCaption(link, following);
  const [line = '', second = ''] = following.trimStart().split('\n');
  if (levelOf(line)) {
    const heading = renderLine(withoutHeadingMark(line));
    return keyOf(heading) === keyOf(renderLine(image.label)) ? heading : '';
  }
  const endsBeforeNextLink = link.end + following.indexOf(line) + line.length <= nextLink;
  const isOneLine = second.trim() === '' || /^\[|^!\[/.test(withoutMarker(second)) || levelOf(second) > 0;
  const isPlain = !isRule(line) && !LIST_MARK.test(line) && !/^[>|`~]/.test(line);
  return endsBeforeNextLink && isOneLine && isPlain ? renderLine(line) : '';
}

/** An empty link, then an image whose address bears the link's id, then a line such as `AB-120 Desk lamp`. */
function modelCaption({ url }: MarkdownLink, following: string): string {
  const id = /([\p{L}\p{N}_-]+)(?:\.\w+)?\/?(?:[?#].*)?$/u.exec(url)?.[1];
  const [image, next] = linksInLabel(following);
  if (!id || !image?.isImage || !`${image.url} ${image.label}`.includes(id)) return '';
  const lines = filledLines(following.slice(image.end, next?.start));
  const captions = lines.filter((line) => /^(?=\S*\d)(?=\S*[A-Z])[A-Z\d][\w.-]*\s.*\p{L}/u.test(line));
  return captions.length === 1 && !lines.some(levelOf) ? (captions[0] ?? '') : '';
}
