import type { Answer } from '../../answer/answer.ts';
import { withoutCodeBlocks } from '../../answer/markdown-code.ts';
import { levelOf, linesOf, withoutMarker } from '../../answer/markdown-lines.ts';
import { render, renderLine } from '../../answer/markdown-render.ts';
import { namedLinksOf } from '../../answer/metadata.ts';
import type { Field, Group, GroupOf } from '../../task/composite.ts';
import { markdownCardRecords } from '../cards/card-records.ts';
import { LinkRecords } from '../links/link-records.ts';
import { markdownCandidates, type PlacedCandidate } from '../links/markdown-candidates.ts';
import { plainCandidates } from '../links/named-links.ts';
import { uniqueRecords } from '../records.ts';
import { compositeKey, fitsField, KINDS, labelledValues } from './field-values.ts';
import { countLinkCards } from './link-cards.ts';
import { sectionOf } from './section.ts';
import { countLinkedRows, countTableRows } from './tables.ts';

export interface GroupResult {
  id: string;
  kind: Group['kind'];
  /** Records, literals or fields, as the kind has it. */
  count: number;
  minimum: number;
  pass: boolean;
}

/** Checks one group of a `composite_acceptance` in its own section of the answer. */
export function checkGroup(group: Group, answer: Answer): GroupResult {
  const section = sectionOf(answer.markdown, group);
  const result = (count: number, minimum: number, isSound = true): GroupResult => ({
    id: group.id,
    kind: group.kind,
    count,
    minimum,
    pass: isSound && count >= minimum,
  });
  switch (group.kind) {
    case 'literals': {
      // Markup counts against a Markdown answer, but an HTML answer's Markdown is of our own making.
      const key = compositeKey(answer.mode === 'html' ? render(section) : section);
      const found = group.required_literals.filter((literal) => key.includes(compositeKey(literal)));
      return result(found.length, group.required_literals.length);
    }
    case 'name_description': {
      const valid = markdownCardRecords('name_description', section).filter(({ isValid }) => isValid);
      const count = uniqueRecords(valid).length;
      return result(count, group.minimum_records, count === valid.length);
    }
    case 'table':
      return result(countTableRows(section, group), group.minimum_records);
    case 'linked_table':
      return result(
        countLinkedRows(withoutCodeBlocks(section), group, new LinkRecords(group, answer)),
        group.minimum_records,
      );
    case 'field_report':
      return result(countReportedFields(section, group), group.required_fields.length);
    case 'named_link': {
      const links = new LinkRecords(group, answer);
      return result(countLinks(section, group, answer, links), group.minimum_records, !links.sawBrokenUrl);
    }
  }
}

function countLinks(
  section: string,
  group: GroupOf<'named_link'>,
  answer: Answer,
  links: LinkRecords,
): number {
  const candidates =
    answer.mode === 'plain'
      ? placedPlainCandidates(section)
      : markdownCandidates(section, group.markdown_label_pattern);
  if (group.required_fields.length > 0)
    return countLinkCards(section, candidates, group, links, answer.mode === 'html');
  const isWhole =
    section === answer.markdown && (section !== '' || !(group.start_pattern ?? group.end_pattern));
  for (const candidate of [...candidates, ...(isWhole ? namedLinksOf(answer.metadata) : [])])
    links.add(candidate);
  return links.found.length;
}

function placedPlainCandidates(text: string): PlacedCandidate[] {
  const lines = linesOf(text);
  return plainCandidates(text.split('\n')).map(({ name, url, line }) => ({
    name,
    url,
    start: lines[line - 1]?.start ?? 0,
    end: lines[line]?.end ?? 0,
  }));
}

function countReportedFields(
  section: string,
  { required_fields: fields, fixed_values: fixed }: GroupOf<'field_report'>,
): number {
  const lines = section.split('\n').map((line) => (levelOf(line) ? '' : renderLine(withoutMarker(line))));
  const labelled = labelledValues(lines, fields);
  return fields.filter((field) => {
    const own = labelled.filter(
      (found) => found.field === field && fitsField(field, found.value, 'labelled'),
    );
    const loose = field.aliases.length > 0 ? [] : lines.filter((line) => fitsField(field, line, 'loose'));
    const [value] = [...own.map((found) => found.value), ...loose];
    const expected = fixed[field.id];
    return (
      value !== undefined &&
      (expected === undefined || comparable(field, value) === comparable(field, expected))
    );
  }).length;
}

function comparable({ kind }: Field, value: string): string {
  if (kind !== 'integer') return compositeKey(value);
  return value.match(KINDS.integer)?.[0].replace(/[,.](?=\d{3}(?!\d)|$)/g, '') ?? value;
}
