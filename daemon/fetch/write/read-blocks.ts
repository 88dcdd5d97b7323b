import { absolute, imageAddress } from '../page/address.ts';
import { mediaOf } from '../page/resources.ts';
import {
  type Child,
  find,
  findAll,
  hasMark,
  headingLevel,
  isBlock,
  isTag,
  type Tag,
  textOf,
} from '../page/tree.ts';
import { type Block, type Line, oneLine, type Run, shownText } from './blocks.ts';
import { nameCard } from './cards.ts';
import { isTable, joinSplitTable, readTable } from './tables.ts';

type Style = Pick<Run, 'anchor' | 'bold' | 'italic' | 'code'>;

/** Turns a page's tree into blocks. Relative addresses are resolved against `base`. */
export function readBlocks(children: Child[], base: string, style: Style = {}): Block[] {
  const reader = new BlockReader(base);
  reader.read(children, style);
  return reader.finish();
}

class BlockReader {
  readonly #base: string;
  readonly #blocks: Block[] = [];
  #lines: Line[] = [];
  #line: Line = [];

  constructor(base: string) {
    this.#base = base;
  }

  read(children: Child[], style: Style): void {
    for (const child of children) {
      if (isTag(child)) this.#readTag(child, style);
      else this.#addText(child, style);
    }
  }

  finish(): Block[] {
    this.#endParagraph();
    return this.#blocks;
  }

  #readTag(tag: Tag, style: Style): void {
    const level = headingLevel(tag);
    if (tag.name === 'br') this.#breakLine();
    else if (tag.name === 'hr') this.#add({ kind: 'rule' });
    else if (tag.name === 'pre') this.#addCode(tag);
    else if (level > 0) this.#addHeading(tag, level, style);
    else if (/^(ul|ol|menu)$/.test(tag.name)) this.#addList(tag, style);
    else if (tag.name === 'blockquote') this.#addQuote(tag, style);
    else if (!isTable(tag) || !this.#addTable(tag, style)) this.#readBox(tag, style);
  }

  #readBox(tag: Tag, outer: Style): void {
    const separate = (): void => {
      if (isBlock(tag)) this.#endParagraph();
      else if (hasMark(tag, 'gap') || /^(button|input|option|text)$/.test(tag.name))
        this.#addText(' ', outer);
    };
    const href =
      tag.name === 'a' && tag.attrs.href !== '#' ? absolute(tag.attrs.href, this.#base) : undefined;
    const style = href ? { ...outer, anchor: { href } } : styleOf(tag, outer);
    separate();
    if (href && !outer.anchor && find(tag, isBlock)) {
      for (const block of nameCard(tag, style.anchor, readBlocks(tag.children, this.#base, style)))
        this.#add(block);
    } else if (tag.name === 'img') {
      const image = imageAddress(tag, this.#base);
      if (image) this.#line.push({ anchor: style.anchor, image, text: collapse(tag.attrs.alt ?? '').trim() });
    } else if (tag.name === 'input') {
      this.#addText(controlText(tag), style);
    } else {
      this.#addMedia(tag);
      // What is written inside these is for browsers that can't show them.
      const isFallback = /^(video|audio|iframe)$/.test(tag.name);
      const isSource = (child: Child): boolean => isTag(child) && child.name === 'source';
      if (href && this.#line.at(-1)?.anchor) this.#addText(' ', outer);
      this.read(isFallback ? tag.children.filter(isSource) : tag.children, style);
    }
    separate();
  }

  #addMedia(tag: Tag): void {
    const media = mediaOf(tag, this.#base);
    if (!media || 'data-frame-url' in tag.attrs) return;
    const text = collapse(tag.attrs.title ?? '').trim() || media.kind;
    this.#add({ kind: 'paragraph', lines: [[{ text, added: true, anchor: { href: media.src } }]] });
  }

  #addHeading(tag: Tag, level: number, style: Style): void {
    const isPermalink = (run: Run): boolean =>
      Boolean(run.anchor) && /^[\s#¶§🔗\u200b]+$/u.test(run.text) && run.text !== ' ';
    const line = oneLine(readBlocks(tag.children, this.#base, style)).filter((run) => !isPermalink(run));
    // A link to the heading itself says nothing.
    const own = absolute(find(tag, (at) => at.attrs.href?.[0] === '#')?.attrs.href, this.#base);
    const plain = line.map((run) => ({
      ...run,
      bold: false,
      anchor: run.anchor?.href === own ? undefined : run.anchor,
    }));
    if (shownText(plain)) this.#add({ kind: 'heading', level, line: plain });
    else if (plain.some((run) => run.image)) this.#add({ kind: 'paragraph', lines: [plain] });
  }

  #addList(tag: Tag, style: Style): void {
    const items: Block[][] = [];
    for (const child of tag.children) {
      const blocks = readBlocks([child], this.#base, style);
      const isSublist = isTag(child) && /^[uo]l$/.test(child.name) && items.length > 0;
      if (isSublist) items.at(-1)?.push(...blocks);
      else if (blocks.length > 0) items.push(blocks);
    }
    const start = /^\d{1,8}$/.test(tag.attrs.start ?? '') ? Number(tag.attrs.start) : 1;
    if (items.length > 0) this.#add({ kind: 'list', items, start: tag.name === 'ol' ? start : undefined });
  }

  #addQuote(tag: Tag, style: Style): void {
    const blocks = readBlocks(tag.children, this.#base, style);
    if (blocks.length > 0) this.#add({ kind: 'quote', blocks });
  }

  #addCode(tag: Tag): void {
    const text = codeText(tag).replace(/\r\n?/g, '\n').replace(/^\n+/, '').trimEnd();
    const classes = [...findAll(tag, (at) => at.name === 'code'), tag, tag.parent, tag.parent?.parent]
      .map((at) => (at?.attrs['data-language'] ? `lang-${at.attrs['data-language']}` : at?.attrs.class))
      .join(' ');
    const language = /\b(?:language|lang|highlight(?:-source)?)-([\w+#]+)/.exec(classes)?.[1] ?? '';
    if (text) this.#add({ kind: 'code', language, text });
  }

  /** False for a table that only lays the page out. */
  #addTable(tag: Tag, style: Style): boolean {
    const table = readTable(tag, (cell) => oneLine(readBlocks(cell.children, this.#base, style)));
    if (!table) return false;
    this.read(
      tag.children.filter((child) => isTag(child) && child.name === 'caption'),
      style,
    );
    this.#endParagraph();
    if (!joinSplitTable(this.#blocks.at(-1), table)) this.#add(table);
    return true;
  }

  #addText(raw: string, style: Style): void {
    const last = this.#line.at(-1);
    const followsSpace = !last || (!last.image && last.text.endsWith(' '));
    const text = followsSpace ? collapse(raw).trimStart() : collapse(raw);
    if (text) this.#line.push({ ...style, text });
  }

  /** Two breaks in a row end the paragraph. */
  #breakLine(): void {
    if (this.#line.length === 0) this.#endParagraph();
    else this.#endLine();
  }

  #endLine(): void {
    if (this.#line.some((run) => run.image || /[^\s\u200b]/.test(run.text))) this.#lines.push(this.#line);
    this.#line = [];
  }

  #endParagraph(): void {
    this.#endLine();
    if (this.#lines.length > 0) this.#blocks.push({ kind: 'paragraph', lines: this.#lines });
    this.#lines = [];
  }

  #add(block: Block): void {
    this.#endParagraph();
    // A rule at the very top would read as the start of front matter.
    if (block.kind !== 'rule' || this.#blocks.length > 0) this.#blocks.push(block);
  }
}

function styleOf({ name }: Tag, outer: Style): Style {
  if (name === 'b' || name === 'strong') return { ...outer, bold: true };
  if (name === 'i' || name === 'em') return { ...outer, italic: true };
  return /^(code|kbd|samp|tt)$/.test(name) ? { ...outer, code: true } : outer;
}

/** A button's label or a field's hint. What a field holds may be the owner's, and is never read. */
function controlText({ attrs }: Tag): string {
  return (/^(submit|button|reset)$/i.test(attrs.type ?? '') ? attrs.value : attrs.placeholder) ?? '';
}

/** Also drops control characters, which a terminal would obey, and the glyphs of icon fonts. */
function collapse(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\p{Cc}\p{Co}\u00ad]/gu, '');
}

function codeText(child: Child): string {
  if (!isTag(child)) return child.replace(/[^\P{Cc}\t\r\n]/gu, '');
  if (child.name === 'br') return '\n';
  if (
    child.name === 'button' ||
    (/line-?no|line-?number|gutter/.test(child.attrs.class ?? '') && /^[\d\s]*$/.test(textOf(child)))
  )
    return '';
  let text = '';
  let owesBreak = false;
  for (const part of child.children) {
    const next = codeText(part);
    if (owesBreak && next && !next.startsWith('\n')) text += '\n';
    text += next;
    // Highlighters often give each line a box of its own and no line break.
    if (next) owesBreak = isTag(part) && isBlock(part) && !/^t[dh]$/.test(part.name) && !next.endsWith('\n');
  }
  return text;
}
