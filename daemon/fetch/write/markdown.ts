import { type Block, groupRuns, type Line, type Run, shownText } from './blocks.ts';

/** Writes blocks as GitHub-flavoured Markdown. */
export function toMarkdown(blocks: Block[]): string {
  return blocks.map(writeBlock).join('\n\n');
}

function writeBlock(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return block.lines.flatMap(startRecords).map(writeLine).filter(Boolean).map(guardLineStart).join('\n');
    case 'heading':
      return `${'#'.repeat(block.level)} ${writeLine(block.line)}`;
    case 'code': {
      const fence = ticksAround(block.text, 3);
      return `${fence}${block.language}\n${block.text}\n${fence}`;
    }
    case 'quote':
      return toMarkdown(block.blocks).replace(/^(.?)/gm, (_, first) => (first ? `> ${first}` : '>'));
    case 'list':
      return block.items
        .map((item, index) => writeItem(item, block.start === undefined ? '- ' : `${block.start + index}. `))
        .join('\n');
    case 'table':
      return writeTable(block.header ?? [], block.rows);
    default:
      return '---';
  }
}

function writeItem(blocks: Block[], marker: string): string {
  // Only these can follow a paragraph with no blank line between.
  const isTight = (block: Block): boolean => block.kind === 'list' && (block.start ?? 1) === 1;
  const text = blocks
    .map((block, index) => (index === 0 ? '' : isTight(block) ? '\n' : '\n\n') + writeBlock(block))
    .join('');
  return marker + text.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
}

function writeTable(header: Line[], rows: Line[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), header.length);
  const writeRow = (cells: Line[]): string =>
    `| ${Array.from({ length: width }, (_, x) => writeLine(cells[x] ?? []).replaceAll('|', '\\|')).join(' | ')} |`;
  const plainHeader = header.map((cell) => cell.map((run) => ({ ...run, bold: false })));
  return [writeRow(plainHeader), `|${' --- |'.repeat(width)}`, ...rows.map(writeRow)].join('\n');
}

/**
 * Readers of Markdown take a link that starts a line for a record. So a link that follows a label ("Sport",
 * an icon) moves to a line of its own, unless it is part of a sentence. Rendered, the line is the same.
 */
function startRecords(line: Line): Line[] {
  const last = line.findLast((run) => run.text.trim());
  if (!last?.anchor && /(?<!\.)[.。]\s*$/.test(last?.text ?? '')) return [line];
  const isMostlyLinks = shownText(line.filter((run) => run.anchor)).length >= 0.4 * shownText(line).length;
  const lines: Line[] = [[]];
  let label = '';
  for (const group of groupRuns(line, (run) => run.anchor)) {
    const text = shownText(group);
    if (!group[0]?.anchor) {
      label += group.some((run) => run.image) ? `${text}!` : text;
    } else if (text && /[^\s\d|/:•·,、;.)-]/.test(label)) {
      const isHeadline = label.length <= 20 && text.length >= 20 && !/^\p{Ll}/u.test(text);
      if (isMostlyLinks || isHeadline) {
        lines.push([]);
        label = '';
      }
    }
    for (const run of group) lines.at(-1)?.push(run);
  }
  return lines;
}

function writeLine(line: Line): string {
  const parts = groupRuns(line, (run) => run.anchor).map((runs) => {
    const href = runs[0]?.anchor?.href;
    if (!href) return writeStyled(runs).replace(/!$/, '\\!');
    const label = writeStyled(runs.map((run) => ({ ...run, bold: false, italic: false })));
    return wrap(label, '[', `](${destination(href)})`);
  });
  return parts
    .join('')
    .replace(/\\!(?!\[)/g, '!')
    .replace(/ {2,}/g, ' ')
    .trim();
}

function writeStyled(runs: Line): string {
  const marksOf = (run: Run): string =>
    run.image ? '!' : run.code ? '`' : run.bold ? '**' : run.italic ? '*' : '';
  const groups = groupRuns(runs, marksOf);
  const texts = groups.map((group) => group.map((run) => run.text).join(''));
  const written = groups.map((group, index) => {
    const marks = group[0] ? marksOf(group[0]) : '';
    const text = texts[index] ?? '';
    if (marks === '!')
      return group.map((run) => `![${escapeText(run.text)}](${destination(run.image ?? '')})`).join(' ');
    if (marks === '`') return writeCode(text);
    // Marks inside a word would cut it in two for whoever searches the text.
    const before = `${texts[index - 1]?.at(-1) ?? ' '}${text[0]}`;
    const after = `${text.at(-1)}${texts[index + 1]?.[0] ?? ' '}`;
    const standsAlone =
      /\s|^[("“]/.test(before) && /\s|[\p{L}\p{N}][.,;:!?)"”]/u.test(after) && /\p{L}/u.test(text);
    return standsAlone ? wrap(escapeText(text), marks, marks) : escapeText(text);
  });
  return written.join('');
}

function writeCode(text: string): string {
  const ticks = ticksAround(text, 1);
  return ticks.length > 1 ? wrap(text, `${ticks} `, ` ${ticks}`) : wrap(text, ticks, ticks);
}

function ticksAround(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

/** Puts marks around a text and leaves its outer spaces outside them. */
function wrap(text: string, open: string, close: string): string {
  const core = text.trim();
  return core
    ? `${text.startsWith(' ') ? ' ' : ''}${open}${core}${close}${text.endsWith(' ') ? ' ' : ''}`
    : text;
}

function destination(href: string): string {
  const balanced = /^[^()]*(?:\([^()]*\)[^()]*)*$/.test(href);
  return href.replaceAll(' ', '%20').replace(balanced ? /\\|&(?=#?\w+;)/g : /[\\()]|&(?=#?\w+;)/g, '\\$&');
}

/** Escapes only what would be read as markup, so that `snake_case` and `3 * 4` stay as they are. */
function escapeText(text: string): string {
  return text.replace(
    /[`[\]]|\\(?![\p{L}\p{N} ])|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=[a-zA-Z/!?])|&(?=#?\w+;)|~(?=~)/gu,
    '\\$&',
  );
}

/** A line that the page itself numbers or bullets may read as a list: it is one. */
function guardLineStart(line: string): string {
  return line.replace(/^(?:#{1,6}(?: |$)|>|[-=|: ]+$)/, '\\$&');
}
