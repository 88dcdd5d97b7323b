// How each card schema, other than the products and `name_description`, lays its fields out over lines.
import type { Fields } from '../records.ts';
import { type CardLine, joinUntil, runsOf } from './card-lines.ts';
import { fitsField, METHOD, valueIn } from './values.ts';

const AFTER_QUOTES =
  /^(?:(?:← ?)?previous(?: page)?|next(?: page)?(?: ?→)?|loading[. …]*|load more|top ten tags|(?:quotes by|made with|powered by|copyright|©).*)$/i;
const QUOTE =
  /^(?:quote ?: ?[“"‘]?(.+?)[”"’]?|[“"‘](.+?)[”"’]) ?(?:[—–-] ?)?(?:\bby(?: ?:| )|\bauthor ?:)(.*)$/i;

export function quotes(lines: CardLine[]): Fields[] {
  return runsOf(lines, ({ text }) => /^(?:[“"‘]|quote ?:)/i.test(text)).map((run) => {
    const whole = joinUntil(run, ({ text }) => AFTER_QUOTES.test(text));
    const [, labelled, quoted, rest = ''] = QUOTE.exec(whole) ?? [];
    const [author = '', tags = ''] = rest.split(/tags ?:(.*)/i);
    return {
      quote: labelled ?? quoted ?? whole,
      author: author.trim().replace(/ ?\(about\)$/i, ''),
      tags: tags.trim(),
    };
  });
}

export function reviews(lines: CardLine[]): Fields[] {
  const dated = ({ text }: CardLine): boolean => /^\d{4}-\d\d-\d\d(?!\d)/.test(valueIn(text, 'date'));
  const levels = new Map<CardLine | undefined, number>();
  let lastLevel = 6;
  for (const line of lines) {
    lastLevel = line.level || lastLevel;
    levels.set(line, lastLevel);
  }
  return runsOf(lines, dated).map((run) => {
    const whole = valueIn(
      joinUntil(run, ({ level }) => level > 0 && level <= (levels.get(run[0]) ?? 6)),
      'date',
    );
    return { date: whole.slice(0, 10), text: valueIn(whole.slice(10).replace(/^[ |:—–-]+/, ''), 'text') };
  });
}

const STARTS_WITH_METHOD = new RegExp(`^${METHOD}(?=$| ?/| [Pp]ath ?:)`);

export function apiOperations(lines: CardLine[]): Fields[] {
  return runsOf(lines, ({ text }) => STARTS_WITH_METHOD.test(valueIn(text, 'method'))).map((run) => {
    const whole = valueIn(
      joinUntil(run, ({ level, text }) => level > 0 && !text.startsWith('/')),
      'method',
    );
    const method = STARTS_WITH_METHOD.exec(whole)?.[0] ?? '';
    const [path = '', ...summary] = valueIn(whole.slice(method.length).trim(), 'path').split(' ');
    return { method, path: path.replaceAll('\u200b', ''), summary: valueIn(summary.join(' '), 'summary') };
  });
}

export function families(lines: CardLine[]): Fields[] {
  return lines
    .map(({ text }) => ({ family: valueIn(text, 'family') }))
    .filter(({ family }) => fitsField('family', family));
}

export function earthquakes(lines: CardLine[]): Fields[] {
  const at = (index: number, field: string): string => valueIn(lines[index]?.text ?? '', field);
  return lines.flatMap((_, index) => {
    const [magnitude, time] = [at(index, 'magnitude'), at(index + 2, 'time')];
    if (!fitsField('magnitude', magnitude) || !/^\d{4}-/.test(time)) return [];
    return [{ magnitude, location: at(index + 1, 'location'), time, depth: at(index + 3, 'depth') }];
  });
}
