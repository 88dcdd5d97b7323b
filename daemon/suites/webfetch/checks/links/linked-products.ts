import { type AnyNode, type Element, isTag } from 'domhandler';
import type { Answer } from '../../answer/answer.ts';
import { labelOf } from '../../answer/html-text.ts';
import { ancestorsOf, headingLevel, select } from '../../answer/html-tree.ts';
import { withoutCodeBlocks } from '../../answer/markdown-code.ts';
import { isRule, levelOf, listIndentOf } from '../../answer/markdown-lines.ts';
import { linksIn, type MarkdownLink } from '../../answer/markdown-links.ts';
import { render } from '../../answer/markdown-render.ts';
import type { ProductContract } from '../../task/contract.ts';
import { candidatesIn, htmlCandidates } from './html-candidates.ts';
import type { Candidate, LinkRecords } from './link-records.ts';
import { labelText } from './markdown-candidates.ts';
import { isBoundToTags, plainCandidates, textInScope } from './named-links.ts';

type Priced = Candidate & { price: string | undefined };

const PRICE_REACH = 2400;
const SECTIONING = /^(?:section|article|main|nav|aside|header|footer|body|html)$/;
const CARD = /^(?:li|tr|article|section)$/;

/** Offers `links` each named link that has a price of its own. */
export function addLinkedProducts(links: LinkRecords, answer: Answer, contract: ProductContract): void {
  for (const { price, ...candidate } of products(links, answer, contract)) {
    if (price) links.add(candidate, { price });
  }
}

function products(links: LinkRecords, answer: Answer, contract: ProductContract): Priced[] {
  const scope = contract.entry_scope;
  if (!isBoundToTags(answer, scope)) {
    const text = textInScope(answer, scope);
    if (answer.mode === 'markdown') return markdownProducts(text, links, contract);
    const lines = text.split('\n');
    return plainCandidates(lines).map(({ name, url, line }) => ({
      name,
      url,
      price: links.identityAt(url) && wholePrice(lines[line + 1]?.trim() ?? '', contract),
    }));
  }
  const priceSelector = scope?.price_selector;
  if (!scope || !priceSelector) {
    const owners = productsBelow(select(answer.tree, 'a[href]'), links);
    return htmlCandidates(answer, scope).map(({ name, url, element }) => {
      const identity = links.identityAt(url);
      return {
        name,
        url,
        price: identity && (priceIn(name, contract) ?? priceNear(element, identity, owners, contract)),
      };
    });
  }
  return select(answer.tree, scope.html_selector).flatMap((card) => {
    const entries = candidatesIn(card, answer, scope).filter(({ url }) => links.identityAt(url));
    if (new Set(entries.map(({ url }) => links.identityAt(url))).size !== 1) return [];
    const price = select(card, priceSelector)
      .map((node) => wholePrice(labelOf(node), contract))
      .find(Boolean);
    return entries.map(({ name, url }) => ({ name, url, price }));
  });
}

function isExcluded(text: string, contract: ProductContract): boolean {
  return contract.price_exclusion_patterns.some((pattern) => pattern.fullMatch(text));
}

function priceIn(text: string, contract: ProductContract): string | undefined {
  const found = contract.price_patterns.flatMap((pattern) => [...pattern.matches(text)]);
  const price = found.find((match) => !isExcluded(match.text.trim(), contract));
  return (price ?? contract.price_unavailable_patterns.map((pattern) => pattern.search(text)).find(Boolean))
    ?.text;
}

function wholePrice(text: string, contract: ProductContract): string | undefined {
  const isPrice =
    contract.price_patterns.some((pattern) => pattern.fullMatch(text)) && !isExcluded(text, contract);
  return isPrice || contract.price_unavailable_patterns.some((pattern) => pattern.fullMatch(text))
    ? text
    : undefined;
}

function markdownProducts(markdown: string, links: LinkRecords, contract: ProductContract): Priced[] {
  const text = withoutCodeBlocks(markdown);
  const runs: { identity: string; parts: MarkdownLink[] }[] = [];
  for (const link of linksIn(text)) {
    const identity = link.isImage ? undefined : links.identityAt(link.url);
    const run = runs.at(-1);
    if (run && run.identity === identity) run.parts.push(link);
    else if (identity) runs.push({ identity, parts: [link] });
  }
  return runs.flatMap(({ parts }, index) => {
    const limit = runs[index + 1]?.parts[0]?.start ?? text.length;
    const tails = parts.map(({ end }, at) =>
      cardTail(text.slice(end, Math.min(end + PRICE_REACH, parts[at + 1]?.start ?? limit))),
    );
    const labelled = parts.map((link) => ({ name: labelText(link), url: link.url }));
    const [longest] = labelled
      .filter((part) => links.judge(part))
      .sort((one, other) => other.name.length - one.name.length);
    const price = priceIn([...labelled.map(({ name }) => name), ...tails].join('\n'), contract);
    return longest ? [{ ...longest, price }] : [];
  });
}

/** The text after a link, up to the next heading, rule or list item. */
function cardTail(following: string): string {
  const lines = following.split('\n');
  const end = lines.findIndex(
    (line, index) => index > 0 && (levelOf(line) || isRule(line) || listIndentOf(line) !== undefined),
  );
  return render(lines.slice(0, end < 0 ? undefined : end).join('\n'));
}

/** For each element, the products that it or its descendants link to. Two are enough to know. */
function productsBelow(anchors: Element[], links: LinkRecords): Map<AnyNode, string[]> {
  const owners = new Map<AnyNode, string[]>();
  for (const anchor of anchors) {
    const identity = links.identityAt(anchor.attribs.href ?? '');
    for (let node: AnyNode | null = anchor; identity && node; node = node.parent) {
      const known = owners.get(node) ?? [];
      if (known.length === 2 || known.includes(identity)) break;
      owners.set(node, [...known, identity]);
    }
  }
  return owners;
}

/** Climbs from a link, and looks among the children of each ancestor for one whose whole text is a price. */
function priceNear(
  link: Element,
  identity: string,
  owners: Map<AnyNode, string[]>,
  contract: ProductContract,
): string | undefined {
  const leadsElsewhere = (node: AnyNode): boolean =>
    owners.get(node)?.some((other) => other !== identity) ?? false;
  const isBarrier = (node: AnyNode): boolean =>
    isTag(node) && (headingLevel(node) > 0 || SECTIONING.test(node.name) || leadsElsewhere(node));
  const scan = (from: Element, direction: 'next' | 'prev'): { price?: string; stop?: AnyNode } => {
    for (let node = from[direction]; node; node = node[direction]) {
      if (isBarrier(node)) return { stop: node };
      const price = wholePrice(labelOf(node), contract);
      if (price) return { price };
    }
    return {};
  };
  for (const node of [link, ...ancestorsOf(link)]) {
    if (node !== link && CARD.test(node.name)) break;
    const [after, before] = [scan(node, 'next'), scan(node, 'prev')];
    if (after.price) return after.price;
    // A price that follows another product's link belongs to that product.
    const isShared = node.parent && leadsElsewhere(node.parent);
    if (before.price && !isShared) return before.price;
    if (isShared || after.stop || before.stop) break;
  }
  return undefined;
}
