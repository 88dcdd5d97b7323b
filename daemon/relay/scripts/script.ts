import type { CdpObject } from '../../../shared/protocol/commands.ts';
import { scriptTextsIn, WRITES } from '../../../shared/recorder/page/steps/script-source.ts';

/** A script of the product's, and what its source suggests. A wrong yes costs only a closer look. */
export interface SentScript {
  /** With its arguments, in which clients pass the source that is really run. */
  source: string;
  /** It runs at the start of new documents, instead of now. */
  isStanding: boolean;
  mayWrite: boolean;
  /** It may go on writing after it has returned. */
  mayLinger: boolean;
  readsCookies: boolean;
  /** What it calls itself in a stack. */
  names: string[];
}

/** Ways to reach the same without spelling its name. */
const INDIRECT =
  /\]\s*(\+?=(?![=>])|\()|\b(Reflect\.|Object\.(assign|getOwnPropertyDescriptor)|Function\s*\(|atob\b)|(?<!\.)\beval\s*\(/;
const LINGERS =
  /\b(set(Timeout|Interval)|request\w+|then|addEventListener|\w*Observer|import)\s*\(|\b(window|globalThis|self|on\w+)(\.\w+)?\s*=(?![=>])|^\s*(async\s+)?function\s+\w/m;
const READS_COOKIES =
  /\.\s*cookie\b(?!\s*=(?!=))|\[\s*['"`]cookie['"`]\s*\](?!\s*=(?!=))|\{[^{}]*\bcookie\b[^{}]*\}\s*=\s*document|\bcookieStore\b/;
const NAME = /\/\/[#@] sourceURL=\s*(\S+)/g;

/** A longer one is a client's library, which would keep the watch on every page for good. */
const LONGEST_LINGERING = 32 * 1024;

export function scriptIn(method: string, params: CdpObject): SentScript | undefined {
  const isStanding =
    method === 'Page.addScriptToEvaluateOnNewDocument' ||
    (method === 'Page.reload' && Boolean(params.scriptToEvaluateOnLoad));
  if (!isStanding && method !== 'Runtime.evaluate' && method !== 'Runtime.callFunctionOn') return undefined;
  const source = scriptTextsIn(params).join('\n');
  const writes = WRITES.test(source);
  return {
    source,
    isStanding,
    mayWrite: writes || (!isStanding && INDIRECT.test(source)),
    mayLinger: writes && source.length <= LONGEST_LINGERING && LINGERS.test(source),
    // A client sends its library to each document, and a plain search of that is far quicker than a pattern.
    readsCookies: source.includes('cookie') && READS_COOKIES.test(source),
    names: source.includes('sourceURL=') ? Array.from(source.matchAll(NAME), ([, name = '']) => name) : [],
  };
}
