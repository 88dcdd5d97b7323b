import { isBlock, isTag, type Tag, wordCount } from './tree.ts';

/** The words under a tag: all of them, those in links, and those in sentences. */
export type Weight = { words: number; linked: number; prose: number };

/** A box needs this many unlinked words of its own to count as prose. */
const SENTENCE = 12;

/** The weight of each tag under a root, as the tree stood when this was made. */
export class Scale {
  readonly #weights = new Map<Tag, Weight & { proseBefore: number }>();
  #proseSoFar = 0;

  constructor(root: Tag) {
    this.#weigh(root, false);
  }

  of(tags: Tag | Iterable<Tag>): Weight {
    const total: Weight = { words: 0, linked: 0, prose: 0 };
    for (const tag of Symbol.iterator in tags ? tags : [tags]) add(total, this.#weights.get(tag));
    return total;
  }

  /** How much some tags say: sentences count in full, other words for less, and links for least. */
  worth(tags: Tag | Iterable<Tag>): number {
    const { words, linked, prose } = this.of(tags);
    return prose + 0.3 * (words - linked - prose) + 0.1 * linked;
  }

  proseBefore(tag: Tag): number {
    return this.#weights.get(tag)?.proseBefore ?? 0;
  }

  /** Returns the unlinked words that belong to no box yet. */
  #weigh(tag: Tag, inLink: boolean): number {
    const weight = { words: 0, linked: 0, prose: 0, proseBefore: this.#proseSoFar };
    const isLinked = inLink || (tag.name === 'a' && 'href' in tag.attrs);
    let loose = 0;
    for (const child of tag.children) {
      if (isTag(child)) {
        loose += this.#weigh(child, isLinked);
        add(weight, this.#weights.get(child));
      } else {
        const count = wordCount(child);
        weight.words += count;
        if (isLinked) weight.linked += count;
        else loose += count;
      }
    }
    this.#weights.set(tag, weight);
    if (!isBlock(tag)) return loose;
    if (loose >= SENTENCE || tag.name === 'pre') {
      weight.prose += loose;
      this.#proseSoFar += loose;
    }
    return 0;
  }
}

function add(total: Weight, part: Weight | undefined): void {
  total.words += part?.words ?? 0;
  total.linked += part?.linked ?? 0;
  total.prose += part?.prose ?? 0;
}
