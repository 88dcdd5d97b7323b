import { createRequire } from 'node:module';
import { isPattern } from '../python/patterns.ts';
import type { SiteUrls } from '../site-urls.ts';

const HYPHEN_BY_LETTER = /(?<=[a-z])[-\u2010-\u2015\u2212\xad]|[-\u2010-\u2015\u2212\xad](?=[a-z])/gi;

/** Signs that the reference's newer table spells, and that npm's drops or escapes. */
const SIGNS: Record<string, string> = {
  '€': 'EUR',
  '₹': 'Rs',
  '₽': 'R',
  '₱': 'P',
  '−': '-',
  '∕': '/',
  '∗': '*',
  '∣': '|',
  '∶': ':',
  '∼': '~',
  '≤': '<=',
  '≥': '>=',
  '❜': "'",
  '❝': '"',
  '❞': '"',
  '⟨': '<',
  '⟩': '>',
  '♥': 'hearts',
  '『': '{',
  '』': '}',
};

let unidecode: ((text: string) => string) | undefined;

// Most answers are ASCII, and loading this up front would slow every start.
function transliterate(sign: string): string {
  unidecode ??= createRequire(import.meta.url)('unidecode') as (text: string) => string;
  return unidecode(sign);
}

/** Reduces text to lower-case ASCII with single spaces, as the reference does before any type reads it. */
export function clean(text: string, sites: SiteUrls): string {
  if (text === '' || isPattern(text)) return text;
  return ((text.includes('http') && sites.derender(text)) || text)
    .replace(/[™®℠©]/g, '')
    .normalize('NFKC')
    .replace(HYPHEN_BY_LETTER, ' ')
    .replace(/[\t\n\r]/g, ' ')
    .replace(/[^ -~]/gu, (sign) => (/\p{C}/u.test(sign) ? '' : (SIGNS[sign] ?? transliterate(sign))))
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
}
