import type { Element } from 'domhandler';
import type { Answer } from '../answer/answer.ts';
import { isTimestamp } from '../answer/dates.ts';
import { htmlText, labelOf } from '../answer/html-text.ts';
import { select } from '../answer/html-tree.ts';
import { alnumOf } from '../python/strings.ts';
import type { PostContract } from '../task/article.ts';
import { articleLines, isOneOf, labelKey, ownNode, ownNodes, taggedRecords } from './article-text.ts';
import { LinkRecords } from './links/link-records.ts';
import { markdownPosts, type Post, plainPosts } from './post-lines.ts';

/** How many distinct permalinks have an author and prose. */
export function countPosts(contract: PostContract, answer: Answer): number {
  const links = new LinkRecords(contract, answer);
  const identityAt = (url: string): string | undefined => links.identityAt(url);
  const isAuthor = (name: string): boolean =>
    labelKey(name) !== '' &&
    !isTimestamp(name) &&
    !isOneOf(name, contract.ignored_labels, contract.unavailable_notices, contract.non_author_labels);
  const records = taggedRecords(answer, contract.html_record_selector);
  const reader = { identityAt, isAuthor, quoteMarkers: contract.quote_markers };
  const posts =
    records.length > 0
      ? taggedPosts(records, contract, identityAt)
      : (answer.mode === 'plain' ? plainPosts : markdownPosts)(articleLines(answer), reader);
  const hasProse = (lines: string[]): boolean => lines.some((line) => isProse(line, contract));
  const complete = posts.filter(
    ({ author, lines, quotes }) =>
      isAuthor(author) &&
      (hasProse(lines) ||
        (contract.allow_empty_outer_with_quotes &&
          quotes.some(([name = '', ...said]) => isAuthor(name) && hasProse(said)))),
  );
  return new Set(complete.map(({ identity }) => identity)).size;
}

function isProse(
  line: string,
  { ignored_labels: ignored, unavailable_notices: notices }: PostContract,
): boolean {
  if (!line.trim() || isTimestamp(line) || isOneOf(line, notices)) return false;
  const key = labelKey(line);
  const labels = ignored.map(labelKey).sort((one, other) => other.length - one.length);
  const rest = labels.reduce((text, label) => text.replaceAll(label, ' '), key);
  return rest === key || alnumOf(rest.replace(/\d[\d,.]*\s?[kmb万亿]?/g, '')) !== '';
}

function taggedPosts(
  records: Element[],
  contract: PostContract,
  identityAt: (url: string) => string | undefined,
): Post[] {
  const all = new Set(records);
  return records.flatMap((record) => {
    const quotes = select(record, contract.html_quote_selector);
    const others = new Set([
      ...quotes,
      ...select(record, contract.html_record_selector).filter((node) => all.has(node)),
    ]);
    const linesIn = (node: Element | undefined, author?: Element): string[] => {
      const skips = (inner: Element): boolean =>
        inner === author ||
        others.has(inner) ||
        /^(?:time|button|pre)$/.test(inner.name) ||
        inner.attribs.role === 'button';
      return node ? htmlText(node, { skips }).split('\n') : [];
    };
    const permalinks = ownNodes(record, contract.html_permalink_selector, others);
    const [identity, second] = new Set(permalinks.map(({ attribs }) => identityAt(attribs.href ?? '') ?? ''));
    const author = ownNode(record, contract.html_author_selector, others);
    const [body, secondBody] = ownNodes(record, contract.html_body_selector, others);
    if (!identity || second !== undefined || !author || secondBody) return [];
    const quoted = quotes.map((quote) => {
      const name = ownNode(quote, contract.html_author_selector, others);
      return name
        ? [labelOf(name), ...linesIn(ownNode(quote, contract.html_body_selector, others) ?? quote, name)]
        : [];
    });
    return [{ identity, author: labelOf(author), lines: linesIn(body, author), quotes: quoted }];
  });
}
