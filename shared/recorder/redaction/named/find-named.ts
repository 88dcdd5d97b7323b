import type { Header } from '../../../evidence/terms.ts';
import type { Span } from '../../../text/span.ts';
import { readData } from './data.ts';
import { decodeBase64, readHeader } from './headers.ts';
import { readMarkup } from './markup.ts';
import type { Setting } from './naming.ts';
import { readForm, readMultipart, readUrl } from './parameters.ts';
import type { Readings } from './readings.ts';
import { mayHoldSecret, type NamedValue, Scan, type Syntax } from './scan.ts';
import { readScript, readStyle } from './script.ts';

/** The secrets that a text's names give away, and the stretches of it that must still parse as scripts. */
export type Named = { found: NamedValue[]; scripts: Span[] };

const READERS = {
  value: readValue,
  data: readData,
  markup: readMarkup,
  script: readScript,
  style: readStyle,
  credentials: (scan: Scan) => readHeader(scan, 'authorization', { start: 0, end: scan.text.length }),
  cookies: (scan: Scan) => {
    const header = /; *(?:path|domain|expires|max-age)=/i.test(scan.text) ? 'set-cookie' : 'cookie';
    if (/^[^\s=]+=/.test(scan.text)) readHeader(scan, header, { start: 0, end: scan.text.length });
  },
};

/** `type` is a media type or a file's name. Sites mislabel bodies, so it only says what the text's looks can't. */
export function namedIn(text: string, setting: Setting, type = '', readings?: Readings<Scan>): Named {
  const syntax = syntaxOf(text, type, setting);
  const isCode = syntax === 'script' || syntax === 'style';
  const scan = new Scan(text, { readers: READERS, setting: isCode ? 'code' : setting, depth: 0, readings });
  const read = (): Scan => {
    READERS[syntax](scan);
    return scan;
  };
  return readings?.of(text, `${syntax} ${scan.setting}`, read) ?? read();
}

export function namedInUrl(url: string): Named {
  const scan = new Scan(url, { readers: READERS, setting: 'sent', depth: 0 });
  readUrl(scan);
  return scan;
}

export function namedInHeader({ name, value }: Header): Named {
  const scan = new Scan(value, { readers: READERS, setting: 'sent', depth: 0 });
  readHeader(scan, name, { start: 0, end: value.length });
  return scan;
}

const STARTS_AS_DATA = /^\s*(?:\)\]\}'|<|"(?!use )|\{\s*"|\w{0,8}\[\s*["{[\d])/;
const SIGNS_OF_SCRIPT =
  /\bfunction\b[ \w$]{0,60}\(|\)=>|\b(?:var|let|const) [\w$]+ ?=|\b(?:if|for|while) ?\(.{1,200}?\) ?\{/;

function syntaxOf(text: string, type: string, setting: Setting): Syntax {
  const start = text.slice(0, 2000);
  if (/^\s*(?:<[a-z!?]|\{\s*")/i.test(start)) return 'value';
  if (/(?:java|ecma)script|\.[cm]?js$/i.test(type)) return 'script';
  if (/[/.]css\b/i.test(type)) return 'style';
  if (/[/.]x?html/i.test(type) && /<(?:html|body|script)\b/i.test(start)) return 'markup';
  return (setting === 'received' && !/json|\.(?:log|txt)$/.test(type) && syntaxOfCode(text)) || 'value';
}

/** Undefined for a text that shows no code. The code may be that of a page, with some words before its first tag. */
function syntaxOfCode(text: string): Syntax | undefined {
  const start = text.slice(0, 2000);
  const code = STARTS_AS_DATA.test(start) ? -1 : start.search(SIGNS_OF_SCRIPT);
  if (code < 0) return undefined;
  return /^[^"'`]*<(?:!doctype|html|script|div|form|input)[\s>]/i.test(start.slice(0, code))
    ? 'markup'
    : 'script';
}

function readValue(scan: Scan): void {
  const { text } = scan;
  if (/^\s*<[a-z!?]/i.test(text)) readMarkup(scan);
  else if (/^--.+\r\n/.test(text)) readMultipart(scan);
  else if (/^(?:[a-z\d+]{2,20}:\/\/|\.{0,2}\/|[?#])[^\s"<>]*$/i.test(text)) readUrl(scan);
  else if (/^eyJ[\w+/-]+=*$/.test(text)) readBase64Json(scan);
  else if (/^[\w.%$:[\]-]+=[^\s"]*\s*$/.test(text)) readForm(scan);
  else readOther(scan);
}

function readOther(scan: Scan): void {
  const { text, setting } = scan;
  const syntax = scan.isInside && (setting === 'received' || setting === 'code') && syntaxOfCode(text);
  const whole = { start: 0, end: text.length, escaping: 'none' } as const;
  if (syntax) scan.read(whole, syntax, { setting: syntax === 'script' ? 'code' : setting });
  else if (mayHoldSecret(text)) readData(scan);
}

/** No part of base64 can be replaced alone, so the whole goes. */
function readBase64Json(scan: Scan): void {
  const { text } = scan;
  const { found } = scan.readApart(decodeBase64(text) ?? '', 'data');
  if (found.length === 0) return;
  const whole = { start: 0, end: text.length };
  scan.add(whole, text, 'here');
  for (const { value, reach } of found) scan.add(whole, value, reach);
}
