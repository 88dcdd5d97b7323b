import { analyse } from 'chardet';

const SAMPLE_BYTES = 200_000;

/** UTF-8 read as a Western charset: "Ã©" for "é", "â€™" for "’". */
const UTF8_AS_WESTERN =
  /[ÂÃÅÄÐÑØÙ][\u0080-\u00bf\u0152-\u0192\u02c6\u02dc\u2013-\u2122]|[à-ï][\u0080-\u00bf\u0152-\u0192\u02c6\u02dc\u2013-\u2122]{2}/g;
/** Another script read as a Western charset: whole words of accented letters and signs. */
const FOREIGN_AS_WESTERN = /[\u0080-\u009f\u00a1-\u00ff\u0152-\u0192]{4,}/g;

/** Whether a text seems to have been decoded with the wrong charset. */
export function looksGarbled(text: string, charset: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES);
  const length = (pattern: RegExp): number => sample.match(pattern)?.join('').length ?? 0;
  const foreign = length(/[^\0-\x7f\u00a0]/g);
  const isWestern = /^(windows-1252|iso-8859-15?)$/i.test(charset);
  if (length(/\ufffd/g) > (/^utf-8$/i.test(charset) ? 0.2 : 0.01) * foreign) return true;
  return isWestern && Math.max(length(UTF8_AS_WESTERN), length(FOREIGN_AS_WESTERN)) > 0.5 * foreign;
}

/** The charset that some bytes are really in. `declared` are the claims made for them, most trusted first. */
function findCharset(bytes: Uint8Array, declared: (string | undefined)[]): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const fits = (label: string | undefined): boolean => {
    try {
      const decoder = new TextDecoder(label ?? '');
      return !looksGarbled(decoder.decode(sample, { stream: true }), decoder.encoding);
    } catch {
      // An unknown label fits nothing.
      return false;
    }
  };
  // Other charsets are valid UTF-8 by chance only when they are ASCII.
  const isAscii = sample.every((byte) => byte < 0x80);
  const claimed = (isAscii ? [...declared, 'utf-8'] : ['utf-8', ...declared]).find(fits);
  if (claimed) return claimed;
  // Markup is ASCII in every charset, and would drown the few words that tell them apart.
  const prose = Buffer.from(
    Buffer.from(sample)
      .toString('latin1')
      .replace(/<[^<>]{0,500}>/g, ' '),
    'latin1',
  );
  const guesses = analyse(prose).filter(({ name }) => !/^(UTF|ASCII)/.test(name));
  return guesses.map(({ name }) => name).find(fits) ?? 'utf-8';
}

/** Decodes a response, whatever its header or its own markup wrongly claim. */
export function decodeText(bytes: Uint8Array, contentType: string): string {
  return new TextDecoder(charsetOf(bytes, contentType)).decode(bytes, { stream: true });
}

export function charsetOf(bytes: Uint8Array, contentType: string): string {
  const opening = Buffer.from(bytes.subarray(0, 4096)).toString('latin1');
  const label = /(?:charset|encoding)\s*=\s*["']?([\w-]+)/i;
  return findCharset(bytes, [label.exec(contentType)?.[1], label.exec(opening)?.[1]]);
}
