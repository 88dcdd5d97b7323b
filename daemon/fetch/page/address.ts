import type { Tag } from './tree.ts';

const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'tel:', 'ftp:']);
const LAZY_SOURCES = ['data-src', 'data-original', 'data-lazy-src', 'data-actualsrc', 'data-lazy'];

/** The absolute form of an address, or nothing if it is broken or leads nowhere (`javascript:`, `data:`). */
export function absolute(address: string | undefined, base: string): string | undefined {
  if (!address?.trim()) return undefined;
  const url = URL.parse(address, base);
  return url && SCHEMES.has(url.protocol) ? url.href : undefined;
}

/** The addresses in a `srcset`, largest last. An address may hold commas, but no white space. */
export function srcsetOf(srcset: string = ''): string[] {
  return [...srcset.matchAll(/([^\s,]\S*?)(?:,(?=\s|$)|\s+([\d.]*)[^,]*|$)/g)]
    .sort((a, b) => Number(a[2] || 1) - Number(b[2] || 1))
    .map((match) => match[1] ?? '');
}

/** Where an image really is: a lazy image keeps a placeholder in `src` until it is scrolled to. */
export function imageAddress({ attrs }: Tag, base: string): string | undefined {
  if (/^[01](px)?$/.test(attrs.width ?? '') && /^[01](px)?$/.test(attrs.height ?? '')) return undefined;
  const lazy = LAZY_SOURCES.map((name) => attrs[name]).filter((value) => /[./]/.test(value ?? ''));
  for (const source of [...lazy, attrs.src, srcsetOf(attrs.srcset ?? attrs['data-srcset']).at(-1)]) {
    const address = absolute(source, base);
    if (address) return address;
  }
  return undefined;
}
