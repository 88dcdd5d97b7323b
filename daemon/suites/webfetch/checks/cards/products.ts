import type { Fields } from '../records.ts';
import type { CardLine } from './card-lines.ts';
import { fitsField, isMoney, MONEY, valueIn } from './values.ts';

const FREE_SHIPPING = /^free shipping$/i;
const FINANCING = /^(?:financing ?:|or ?\d+ ?[x×])/i;
const SHIPPING = /^(?:shipping ?:|free shipping$)/i;
const PRICE_AT_END = new RegExp(
  `(?<![\\d,.+-])(?:price ?: ?)?(${MONEY})( ?or ?\\d+ ?[x×].*?)?( ?free shipping)?$`,
  'i',
);
const REVIEWS_AT_END = /(?:^| )(?:reviews ?: ?(\d+(?: reviews?)?)|(\d+ reviews?))$/i;

export function products(lines: CardLine[]): Fields[] {
  const texts = lines.flatMap(({ text }) => splitAtPrice(text));
  const records: Fields[] = [];
  let free = 0;
  for (let index = 1; index < texts.length; index++) {
    const price = valueIn(texts[index] ?? '', 'price');
    if (!isMoney(price) || index <= free) continue;
    const record: Fields = { name: valueIn(texts[index - 1] ?? '', 'name'), price };
    if (index - 2 >= free && FREE_SHIPPING.test(texts[index - 2] ?? ''))
      record.shipping = texts[index - 2] ?? '';
    for (free = index + 1; free < texts.length; free++) {
      const line = texts[free] ?? '';
      if (FINANCING.test(line) && !('financing' in record)) record.financing = valueIn(line, 'financing');
      else if (SHIPPING.test(line) && !('shipping' in record)) record.shipping = valueIn(line, 'shipping');
      else break;
    }
    records.push(record);
  }
  return records;
}

/** A product that is written on one line, as the lines it would otherwise have. */
function splitAtPrice(line: string): string[] {
  const match = FINANCING.test(line) || SHIPPING.test(line) ? null : PRICE_AT_END.exec(line);
  if (!match) return [line];
  const name = line.slice(0, match.index).replace(/[ |:—–]{1,4}$| - $/, '');
  const [, shipping, rest = name] = /^(free shipping) (.+)$/i.exec(name) ?? [];
  return [shipping, rest, ...match.slice(1)].flatMap((part) => part?.trim() || []);
}

export function catalogProducts(lines: CardLine[]): Fields[] {
  const isPrice = (index: number): boolean => isMoney(valueIn(lines[index]?.text ?? '', 'price'));
  const prices = [...lines.keys()].filter(isPrice);
  const canBeTitle = (index: number): boolean => {
    const text = lines[index]?.text ?? '';
    return fitsField('title', valueIn(text, 'title')) && !isPrice(index) && !REVIEWS_AT_END.test(text);
  };
  // A price right after a review count opens its card, and then so do the other prices of the list.
  const pricesLead = prices.some((price) => REVIEWS_AT_END.test(lines[price - 1]?.text ?? ''));
  const heads = prices.map((price, at) => {
    const [above, own, below] = [lines[price - 1], lines[price], lines[price + 1]];
    const end = lines.slice(price + 1, prices[at + 1]).findIndex(({ text }) => REVIEWS_AT_END.test(text));
    // The title follows the price when nothing above can be one, or when the markup says so and it leaves a description.
    const isMarked =
      /^title ?:/i.test(below?.text ?? '') ||
      (end !== 0 && end !== 1 && rank(below) > 0 && (rank(own) > 0 || rank(below) >= rank(above)));
    const title = !canBeTitle(price - 1) || isMarked || (pricesLead && end > 1) ? price + 1 : price - 1;
    return { price, title, start: Math.min(price, title) };
  });
  return heads.map(({ price, title }, at) => {
    const level = Math.max(rank(lines[title]), rank(lines[price])) || 6;
    const description: string[] = [];
    let reviews = '';
    for (const line of lines.slice(Math.max(price, title) + 1, heads[at + 1]?.start)) {
      const count = REVIEWS_AT_END.exec(line.text);
      if (!count && line.level > 0 && line.level <= level) break;
      description.push(line.text.slice(0, count?.index));
      reviews = count?.[1] ?? count?.[2] ?? '';
      if (count) break;
    }
    return {
      title: valueIn(lines[title]?.text ?? '', 'title'),
      price: valueIn(lines[price]?.text ?? '', 'price'),
      description: valueIn(description.join(' ').trim(), 'description'),
      reviews,
    };
  });
}

function rank(line: CardLine | undefined): number {
  return line?.level ?? 0;
}
