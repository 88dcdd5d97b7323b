// Signs that a text is not the page's content, whatever else it matches.
import { lengthOf } from '../python/strings.ts';

const SCRIPT_LINE =
  /^\s*(?:window\.[\w$.]+\s*=|(?:var|let|const)\s+[\w$]+\s*=|function\s+[\w$]+\s*\(|\/\/#\s*sourceURL=)/;
const TRUNCATION_NOTICE =
  /^(?:\(Content truncated\. Fetch a more specific URL or section for the full text\.\)|\[Content truncated: showing \d+ of \d+ lines\])$/i;

export function isCorrupted(text: string): boolean {
  const replaced = text.length - text.replaceAll('\ufffd', '').length;
  return replaced >= 20 && replaced / lengthOf(text) >= 0.02;
}

export function isScriptShell(text: string): boolean {
  const lines = text.split('\n');
  if (lines.filter((line) => SCRIPT_LINE.test(line)).length < 10) return false;
  const total = lengthOf(text);
  const lengths = lines.map(lengthOf);
  const inShortLines = lengths.reduce((sum, length) => (length < 1000 ? sum + length : sum), 0);
  return total >= 1000 && lengths.some((length) => length >= total / 2) && inShortLines < 0.15 * total;
}

export function truncationNotices(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => TRUNCATION_NOTICE.test(line));
}
