import type { Answer } from '../answer/answer.ts';
import { alnumOf, lengthOf } from '../python/strings.ts';
import type { DocumentStructure } from '../task/task.ts';
import { headingKey, outlineOf } from './document-outline.ts';

export interface StructureResult {
  pass: boolean;
  /** The declared headings that are absent, or own too little text. */
  missing: string[];
  bodyChars: number;
}

interface Section {
  key: string;
  level: number;
  chars: number;
}

/** Whether enough of the declared headings are there, each over some text of its own. */
export function checkStructure(structure: DocumentStructure, answer: Answer): StructureResult {
  const isDefinition = structure.type === 'definition';
  const declared = structure.headings.map((heading) => ({
    ...heading,
    key: headingKey(heading.text, structure),
  }));
  const sections: Section[] = [];
  let open: Section[] = [];
  let bodyChars = 0;
  for (const block of outlineOf(answer, structure)) {
    if (block.level === 0) {
      const chars = lengthOf(alnumOf(block.text));
      for (const section of open) section.chars += chars;
      if (!isDefinition || open.length > 0) bodyChars += chars;
      continue;
    }
    const key = headingKey(block.text, structure);
    const heading = declared.find((candidate) => candidate.key === key);
    const section = { key, level: isDefinition ? 1 : (heading?.level ?? block.level), chars: 0 };
    open = open.filter(({ level }) => level < section.level);
    if (!heading) continue;
    open.push(section);
    sections.push(section);
  }
  // A heading that is declared twice must be found twice; the ones that need a body pick first.
  const inTurn = declared.toSorted((one, other) => Number(other.body_required) - Number(one.body_required));
  const missing = inTurn.filter(({ key, body_required: needsBody }) => {
    const index = sections.findIndex(
      (section) => section.key === key && (!needsBody || section.chars >= structure.minimum_section_chars),
    );
    if (index >= 0) sections.splice(index, 1);
    return index < 0;
  });
  const coverage = (declared.length - missing.length) / declared.length;
  return {
    pass: coverage >= structure.minimum_heading_coverage && bodyChars >= structure.minimum_body_chars,
    missing: missing.map(({ text }) => text),
    bodyChars,
  };
}
