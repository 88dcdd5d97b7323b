import type { Answer } from '../../answer/answer.ts';
import { select } from '../../answer/html-tree.ts';
import { linksIn } from '../../answer/markdown-links.ts';
import { namedLinksOf } from '../../answer/metadata.ts';
import { collapse } from '../../python/strings.ts';
import { loneUrl } from '../../python/url.ts';
import type { EntryScope } from '../../task/contract.ts';
import { htmlCandidates } from './html-candidates.ts';
import type { Candidate, LinkRecords } from './link-records.ts';
import { markdownCandidates } from './markdown-candidates.ts';
import { declaredCandidates } from './markdown-pairs.ts';
import { markdownScope, plainScope } from './text-scope.ts';

/** Whether the answer's links are read from its tags, and not from its text. */
export function isBoundToTags(answer: Answer, scope: EntryScope | undefined): boolean {
  return (
    answer.mode === 'html' ||
    (answer.hasTags && scope !== undefined && select(answer.tree, scope.html_selector).length > 0)
  );
}

/** The part of a Markdown or plain answer in which records count. */
export function textInScope(answer: Answer, scope: EntryScope | undefined): string {
  if (!scope) return answer.markdown;
  return (answer.mode === 'plain' ? plainScope : markdownScope)(answer.markdown, scope);
}

/** Offers `links` every candidate of the answer in order, and then those of its metadata. */
export function addNamedLinks(links: LinkRecords, answer: Answer, scope: EntryScope | undefined): void {
  let supplied = scope ? [] : namedLinksOf(answer.metadata);
  let candidates: Candidate[];
  if (isBoundToTags(answer, scope)) {
    candidates = htmlCandidates(answer, scope);
  } else {
    const text = textInScope(answer, scope);
    if (answer.mode === 'plain') candidates = plainCandidates(text.split('\n'));
    else candidates = markdownRecordCandidates(text, scope, links);
    if (scope?.start_pattern) supplied = suppliedInScope(answer, text);
  }
  for (const candidate of [...candidates, ...supplied]) links.add(candidate);
}

function markdownRecordCandidates(
  text: string,
  scope: EntryScope | undefined,
  links: LinkRecords,
): Candidate[] {
  // An unparsable link fails the task even where it could be no record.
  for (const { url, isImage } of linksIn(text)) if (!isImage) links.resolve(url);
  const declared = scope ? declaredCandidates(text, scope, links) : [];
  return [...declared, ...markdownCandidates(text, scope?.markdown_label_pattern)].sort(
    (one, other) => one.start - other.start,
  );
}

/** Each line that is only a URL, named by the line above it. */
export function plainCandidates(lines: string[]): (Candidate & { line: number })[] {
  return lines.flatMap((text, line) => {
    const url = loneUrl(text);
    const name = lines[line - 1]?.trim();
    return url && name && !loneUrl(name) ? [{ name, url, line }] : [];
  });
}

/** Metadata has no position, so a link is in scope only if its name places it there beyond doubt. */
function suppliedInScope(answer: Answer, scoped: string): Candidate[] {
  const [whole, inside] = [collapse(answer.markdown), collapse(scoped)];
  const urls = new Map<string, Set<string>>();
  for (const link of namedLinksOf(answer.metadata)) {
    const name = collapse(link.name);
    urls.set(name, (urls.get(name) ?? new Set<string>()).add(link.url));
  }
  return [...urls].flatMap(([name, [url, another]]) =>
    url && !another && inside.includes(name) && whole.indexOf(name) === whole.lastIndexOf(name)
      ? [{ name, url }]
      : [],
  );
}
