import { DATES_AND_TIMES, isOnlyDateOrTime } from '../../answer/dates.ts';
import { replaceSpans } from '../../answer/markdown-code.ts';
import {
  isRule,
  type Line,
  levelOf,
  lineIndexAt,
  linesOf,
  listIndentOf,
  withoutMarker,
} from '../../answer/markdown-lines.ts';
import { linksIn } from '../../answer/markdown-links.ts';
import { render } from '../../answer/markdown-render.ts';
import { hasLetter } from '../../python/strings.ts';
import type { Field, GroupOf } from '../../task/composite.ts';
import type { LinkRecords } from '../links/link-records.ts';
import { labelText, type PlacedCandidate } from '../links/markdown-candidates.ts';
import { hasAllFields } from './card-fields.ts';
import { compositeKey, KINDS, labelledValues } from './field-values.ts';

interface Head {
  identity: string;
  title: string;
  line: number;
  lastLine: number;
}

/** How many distinct link records have all the required fields in their own card. */
export function countLinkCards(
  section: string,
  candidates: PlacedCandidate[],
  group: GroupOf<'named_link'>,
  links: LinkRecords,
  endsAtRules: boolean,
): number {
  const lines = linesOf(section);
  const heads: Head[] = [];
  for (const candidate of candidates) {
    const record = links.judge(candidate);
    const line = lineIndexAt(lines, candidate.start);
    if (!record || isOnlyValue(candidate.name) || record.identity === heads.at(-1)?.identity) continue;
    if (group.record_line_pattern && !group.record_line_pattern.search(lines[line]?.text ?? '')) continue;
    heads.push({
      identity: record.identity,
      title: candidate.name,
      line,
      lastLine: lineIndexAt(lines, candidate.end),
    });
  }
  const starts = heads.map((head, index) => declaredStart(lines, head, heads[index - 1], group) ?? head.line);
  const complete = heads.filter((head, index) => {
    const start = starts[index] ?? head.line;
    const next = starts[index + 1] ?? lines.length;
    const rule = endsAtRules ? lines.slice(head.line, next).findIndex(({ text }) => isRule(text)) : -1;
    const end = cardEnd(lines, head, rule < 0 ? next : head.line + rule, group.required_fields);
    const card = end > start ? section.slice(lines[start]?.start, lines[end - 1]?.end) : '';
    const above =
      index === 0 ? readLine(lines.slice(0, start).findLast(({ text }) => text.trim())?.text ?? '') : '';
    const own = withoutTitle(card, head, links).split('\n').map(readLine);
    return hasAllFields(isOnlyDateOrTime(above) ? [...own, above] : own, group.required_fields);
  });
  return new Set(complete.map(({ identity }) => identity)).size;
}

function readLine(line: string): string {
  return isRule(line) ? '' : render(withoutMarker(line)).trim();
}

function isOnlyValue(name: string): boolean {
  return !hasLetter(name.replace(KINDS.price, '').replace(DATES_AND_TIMES, ''));
}

/** The nearest line, since the card before, that `record_start_pattern` matches. */
function declaredStart(
  lines: Line[],
  head: Head,
  before: Head | undefined,
  group: GroupOf<'named_link'>,
): number | undefined {
  const pattern = group.record_start_pattern;
  for (let index = head.line; pattern && index > (before?.lastLine ?? -1); index--) {
    if (pattern.search(lines[index]?.text ?? '')) return index;
  }
  return undefined;
}

function cardEnd(lines: Line[], head: Head, limit: number, fields: Field[]): number {
  const first = lines[head.line]?.text ?? '';
  const [level, indent] = [levelOf(withoutListMark(first)) || 6, listIndentOf(first)];
  for (let index = head.lastLine + 1; index < limit; index++) {
    const text = lines[index]?.text ?? '';
    if (levelOf(text) > 0 && levelOf(text) <= level) return index;
    const isPeer = indent !== undefined && (listIndentOf(text) ?? Infinity) <= indent;
    if (isPeer && !isJustField(readLine(text), fields)) return index;
  }
  return limit;
}

function withoutListMark(line: string): string {
  return listIndentOf(line) === undefined ? line : withoutMarker(line);
}

function isJustField(text: string, fields: Field[]): boolean {
  if (labelledValues([text], fields).length > 0) return true;
  const withoutValues = fields.reduce(
    (rest, { kind }) => (kind === 'text' ? rest : rest.replace(KINDS[kind], '')),
    text,
  );
  return !hasLetter(fields.reduce((rest, { pattern }) => pattern?.replace(rest, '') ?? rest, withoutValues));
}

/** The card's text, in which the labels of its own links keep only what is not the title. */
function withoutTitle(card: string, { identity, title }: Head, links: LinkRecords): string {
  const key = compositeKey(title);
  const text = replaceSpans(card, linksIn(card), (link, source) => {
    if (link.isImage || links.identityAt(link.url) !== identity) return source;
    const label = labelText(link);
    const isNoise = !links.judge({ name: label, url: link.url }) && !/\d/.test(label);
    return isNoise ? ' ' : ` ${label.replace(title, '')} `;
  });
  const isRepeat = (line: string): boolean =>
    compositeKey(readLine(line)) === key || /^\s*https?:\/\/\S+\s*$/.test(line);
  return text
    .split('\n')
    .filter((line) => !isRepeat(line))
    .join('\n');
}
