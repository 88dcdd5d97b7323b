import { escapeUTF8 } from 'entities';
import { Parser } from 'htmlparser2';
import { dataUrl, inertCss, type Recorded } from './snapshot-css.ts';
import type { SnapshotView } from './views.ts';

const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'">`;

/** Left out with all that they hold. */
const DROPPED = new Set(['script', 'noscript', 'meta', 'base', 'link', 'frame', 'set', 'animate']);
const URL_ATTRIBUTES =
  /^(on.*|(.*:)?href|src|srcset|srcdoc|action|formaction|ping|data|poster|background|manifest|autofocus)$/;
const VOID = /^(area|br|col|embed|hr|img|input|source|track|wbr)$/;
/** Their text is a field's value or choice, which the page's visible text may not have. */
const FIELDS = new Set(['textarea', 'option']);
const DEEPEST_FRAME = 8;
/** Each piece of the DOM is looked for in the visible text, so that must be short. */
const LONGEST_VISIBLE_TEXT = 300_000;

/** A grey box, which takes any size that the page gives it, where a broken image would show its name. */
const NO_IMAGE = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16" style="background:#8883"/>')}`;

type Snapshot = Required<SnapshotView>;

/**
 * A captured document that asks for nothing. A sandbox and a policy stop scripts and loads, but not the
 * connections that a browser opens ahead of time for a hint, a link or a frame, so every address goes.
 * All text is escaped anew: whatever a browser makes of the result, it holds no tag but those written here.
 * Style sheets, fonts and images that the evidence holds are put in place.
 */
export function inertSnapshot(dom: string, url: string, recorded: Recorded, visibleText?: string): Snapshot {
  const whole = rewrite(dom, url, { recorded, wasShown: () => true });
  if (whole.unstyled === 0 || visibleText === undefined || visibleText.length > LONGEST_VISIBLE_TEXT)
    return whole;
  // A lost style sheet may have hidden any of it, and the visible text tells what it did hide.
  const visible = squeezed(visibleText);
  return rewrite(dom, url, { recorded, wasShown: (text) => visible.includes(squeezed(text)) });
}

function squeezed(text: string): string {
  return text.replace(/[\s\p{Cf}]/gu, '').toLowerCase();
}

interface Sources {
  recorded: Recorded;
  wasShown(text: string): boolean;
}

function rewrite(dom: string, url: string, sources: Sources, depth = 0): Snapshot {
  const { recorded, wasShown } = sources;
  const out = ['<!doctype html>', POLICY];
  let base = url;
  let unstyled = 0;
  let droppedDepth = 0;
  /** The parser gives text in pieces. */
  let [text, parentTag] = ['', ''];
  const resolved = (address = ''): string => (URL.canParse(address, base) ? new URL(address, base).href : '');

  const safeAttributes = (name: string, given: Record<string, string>): Record<string, string> => {
    const kept = Object.fromEntries(
      Object.entries(given).filter(([key]) => /^[a-z_][\w:.-]*$/.test(key) && !URL_ATTRIBUTES.test(key)),
    );
    const href = given.href ?? given['xlink:href'];
    // A link keeps its look, and an icon the drawing that it refers to.
    if (href !== undefined) kept.href = name === 'use' && href.startsWith('#') ? href : 'about:srcdoc#';
    if (given.style) kept.style = inertCss(given.style, base, recorded);
    if (name === 'img' && given.src)
      kept.src = given.src.startsWith('data:image/')
        ? given.src
        : (dataUrl(recorded(resolved(given.src))) ?? NO_IMAGE);
    if (name === 'iframe' && given.srcdoc && depth < DEEPEST_FRAME) {
      const address = resolved(given.src);
      const frame = rewrite(given.srcdoc, address.startsWith('http') ? address : base, sources, depth + 1);
      kept.srcdoc = frame.html;
      unstyled += frame.unstyled;
    }
    return kept;
  };

  const addSheet = ({ rel = '', href, media = 'all', disabled }: Record<string, string>): void => {
    const kinds = rel.toLowerCase().split(/\s+/);
    if (!href || !kinds.includes('stylesheet') || kinds.includes('alternate') || disabled !== undefined)
      return;
    const sheet = recorded(resolved(href))?.bytes.toString();
    if (sheet === undefined) unstyled++;
    else out.push(`<style media="${escapeUTF8(media)}">${inertCss(sheet, resolved(href), recorded)}</style>`);
  };

  const addText = (): void => {
    if (parentTag === 'style') out.push(inertCss(text, base, recorded));
    else if (FIELDS.has(parentTag) || wasShown(text)) out.push(escapeUTF8(text));
    [text, parentTag] = ['', ''];
  };

  new Parser({
    onopentag(name, given) {
      addText();
      if (droppedDepth === 0 && name === 'base') base = resolved(given.href) || base;
      if (droppedDepth === 0 && name === 'link') addSheet(given);
      if (droppedDepth > 0 || DROPPED.has(name)) droppedDepth++;
      if (droppedDepth > 0 || !isName(name)) return;
      const attributes = Object.entries(safeAttributes(name, given));
      out.push(`<${name}${attributes.map(([key, value]) => ` ${key}="${escapeUTF8(value)}"`).join('')}>`);
      parentTag = name;
    },
    ontext(piece) {
      if (droppedDepth === 0) text += piece;
    },
    onclosetag(name) {
      addText();
      if (droppedDepth > 0) droppedDepth--;
      else if (isName(name) && !VOID.test(name)) out.push(`</${name}>`);
    },
    onend: addText,
  }).end(dom);
  return { html: out.join(''), unstyled };
}

function isName(name: string): boolean {
  return /^[a-z][\w:.-]*$/i.test(name);
}
