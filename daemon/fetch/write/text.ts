import { type Block, shownText } from './blocks.ts';

/** Writes blocks as the text that a reader sees: no addresses, and a tab between table cells. */
export function toText(blocks: Block[], between: string = '\n\n'): string {
  return blocks
    .map(writeBlock)
    .filter((text) => text.trim())
    .join(between);
}

function writeBlock(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return block.lines.map(shownText).filter(Boolean).join('\n');
    case 'heading':
      return shownText(block.line);
    case 'code':
      return block.text;
    case 'quote':
      return toText(block.blocks);
    case 'list':
      return block.items
        .map((item) => toText(item, '\n'))
        .filter(Boolean)
        .join('\n');
    case 'table':
      return [...(block.header ? [block.header] : []), ...block.rows]
        .map((row) => row.map(shownText).join('\t'))
        .join('\n');
    default:
      return '';
  }
}
