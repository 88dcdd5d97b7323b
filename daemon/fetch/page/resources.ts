import { absolute, imageAddress, srcsetOf } from './address.ts';
import { findAll, isTag, type Tag } from './tree.ts';

export type Link = { text: string; href: string };
/** `sources` are the same image at other sizes or in other formats. */
export type Image = { src: string; alt: string; sources?: string[] };
export type Media = { kind: 'video' | 'audio' | 'track' | 'frame'; src: string };

const BACKGROUND = /background(?:-image)?\s*:[^;]{0,200}?url\(\s*["']?([^"')]+)/i;

/** Pictures, video posters and inline background images, each once. */
export function readImages(body: Tag, base: string): Image[] {
  const images = new Map<string, Image>();
  for (const tag of findAll(body, () => true)) {
    const { poster, style, alt = '' } = tag.attrs;
    const src =
      tag.name === 'img' ? imageAddress(tag, base) : absolute(poster ?? style?.match(BACKGROUND)?.[1], base);
    if (!src || images.has(src)) continue;
    const sources = tag.name === 'img' ? otherSources(tag, base).filter((other) => other !== src) : [];
    images.set(src, { src, alt: alt.trim(), ...(sources.length > 0 && { sources }) });
  }
  return [...images.values()];
}

function otherSources(image: Tag, base: string): string[] {
  const tags = image.parent?.name === 'picture' ? image.parent.children.filter(isTag) : [image];
  const written = tags.flatMap(({ attrs }) => [attrs.src, ...srcsetOf(attrs.srcset ?? attrs['data-srcset'])]);
  return [...new Set(written.flatMap((address) => absolute(address, base) ?? []))];
}

/** Videos, sound, their subtitles, and whatever frames show, each once. */
export function readMedia(body: Tag, base: string): Media[] {
  const media = findAll(body, () => true).flatMap((tag) => mediaOf(tag, base) ?? []);
  return [...new Map(media.map((one) => [one.src, one])).values()];
}

export function mediaOf(tag: Tag, base: string): Media | undefined {
  const { attrs } = tag;
  const name = tag.name === 'source' ? tag.parent?.name : tag.name;
  const isFrame = 'data-frame-url' in attrs || /^(i?frame|embed|object)$/.test(tag.name);
  const kind = name === 'video' || name === 'audio' || name === 'track' ? name : isFrame && 'frame';
  if (!kind) return undefined;
  const src = absolute(attrs['data-frame-url'] || attrs.src || attrs.data || attrs['data-src'], base);
  return src ? { kind, src } : undefined;
}
