import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { detect } from 'chardet';
import { getEncoding } from 'encoding-sniffer';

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

/** The charset that some bytes show by themselves. Markup is left out: it would drown the words that tell. */
export function apparentCharset(bytes: Uint8Array): string {
  if (isUtf8(bytes)) return 'utf-8';
  const sample = Buffer.from(bytes.subarray(0, SAMPLE_BYTES)).toString('latin1');
  return detect(Buffer.from(sample.replace(/<[^<>]{0,500}>/g, ' '), 'latin1')) ?? 'utf-8';
}

/** A response's charset, by the HTML standard: its mark, then its header, then its markup, then its bytes. */
export function charsetOf(bytes: Uint8Array, contentType: string): string {
  return getEncoding(bytes, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: apparentCharset(bytes),
  });
}

export function decodeResponse(bytes: Uint8Array, contentType: string): string {
  return legacyHookDecode(bytes, charsetOf(bytes, contentType));
}
