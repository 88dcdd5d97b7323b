// Cuts a text answer into posts, each of which starts at its permalink.
import { isRule, levelOf, listIndentOf, QUOTE_MARK, withoutMarker } from '../answer/markdown-lines.ts';
import { linksInLabel } from '../answer/markdown-links.ts';
import { renderLine } from '../answer/markdown-render.ts';
import { strip } from '../python/strings.ts';
import { loneUrl } from '../python/url.ts';
import { isOneOf } from './article-text.ts';

export interface Post {
  identity: string;
  author: string;
  lines: string[];
  /** The lines of each quote. The first is its author. */
  quotes: string[][];
}

interface Reader {
  identityAt: (url: string) => string | undefined;
  isAuthor: (name: string) => boolean;
  quoteMarkers: string[];
}

interface Head {
  identity: string;
  author: string;
  /** The first line that belongs to it, and the line of its permalink. */
  start: number;
  line: number;
}

export function plainPosts(lines: string[], reader: Reader): Post[] {
  const heads: Head[] = [];
  lines.forEach((text, line) => {
    const url = loneUrl(text);
    const identity = url && reader.identityAt(url);
    const author = lines[line - 1]?.trim() ?? '';
    if (!identity) return;
    const standsApart = !loneUrl(author) && (heads.length === 0 || !lines[line - 2]?.trim());
    heads.push(
      standsApart ? { identity, author, start: line - 1, line } : { identity, author: '', start: line, line },
    );
  });
  return heads.map((head, index) =>
    postOf(head, lines.slice(head.line + 1, heads[index + 1]?.start), reader, false),
  );
}

export function markdownPosts(lines: string[], reader: Reader): Post[] {
  const heads = lines.flatMap((_, line) => headAt(lines, line, reader) ?? []);
  return heads.map((head, index) => {
    const level = levelOf(lines[head.line] ?? '') || levelOf(lines[head.start] ?? '') || 6;
    const own = lines.slice(head.line + 1, heads[index + 1]?.start);
    const end = own.findIndex((line) => levelOf(line) > 0 && levelOf(line) <= level);
    return postOf(head, own.slice(0, end < 0 ? undefined : end), reader, true);
  });
}

function headAt(lines: string[], line: number, { identityAt, isAuthor }: Reader): Head | undefined {
  const raw = lines[line] ?? '';
  const text = withoutMarker(raw);
  const link = linksInLabel(text).at(-1);
  if (!link || link.isImage || QUOTE_MARK.test(raw) || strip(text.slice(link.end), '*_ ') !== '')
    return undefined;
  const identity = identityAt(link.url);
  if (!identity) return undefined;
  const before = strip(renderLine(text.slice(0, link.start)), ' *_·•|:–—-');
  const head = { identity, author: before || renderLine(link.label), start: line, line };
  const isMarked = levelOf(raw) > 0 || listIndentOf(raw) !== undefined;
  if (before) return isMarked || linksInLabel(text)[0]?.start === 0 ? head : undefined;

  // A profile link may stand a paragraph above; a bare name must be on the very line above.
  const start = lines[line - 1]?.trim() ? line - 1 : line - 2;
  const above = withoutMarker(lines[start] ?? '');
  const profile = linksInLabel(above).at(-1);
  if (profile && identityAt(profile.url)) return head;
  const isProfile = profile !== undefined && renderLine(above) === renderLine(profile.label);
  const isName =
    !isMarked && (start === line - 1 || (!isAuthor(head.author) && levelOf(lines[start] ?? '') > 0));
  const usesAbove = isName || (isProfile && (start === line - 1 || !isAuthor(head.author)));
  return usesAbove && renderLine(above) ? { ...head, author: renderLine(above), start } : head;
}

function postOf(
  { identity, author }: Head,
  own: string[],
  { quoteMarkers }: Reader,
  isMarkdown: boolean,
): Post {
  const post: Post = { identity, author, lines: [], quotes: [] };
  let afterMarker = false;
  let wasQuoted = false;
  for (const line of own) {
    const isQuoted = isMarkdown && QUOTE_MARK.test(line);
    const text = isMarkdown ? renderLine(withoutMarker(withoutMarker(line))) : line.trim();
    if (text && isOneOf(text, quoteMarkers)) {
      afterMarker = true;
      post.quotes.push([]);
    } else {
      if (isQuoted && !wasQuoted && !afterMarker) post.quotes.push([]);
      if (text && !isRule(line)) (isQuoted || afterMarker ? post.quotes.at(-1) : post.lines)?.push(text);
    }
    wasQuoted = isQuoted;
  }
  return post;
}
