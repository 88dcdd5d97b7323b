import { escapeUTF8 } from 'entities';
import { Parser } from 'htmlparser2';

type Recorded = (url: string) => { bytes: Buffer; type: string } | undefined;

const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'">`;

/** Left out with all that they hold. */
const DROPPED = new Set(['script', 'noscript', 'meta', 'base', 'link', 'frame', 'set', 'animate']);
const URL_ATTRIBUTES =
  /^(on.*|(.*:)?href|src|srcset|srcdoc|action|formaction|ping|data|poster|background|manifest|autofocus)$/;
const VOID = /^(area|br|col|embed|hr|img|input|source|track|wbr)$/;
const DEEPEST_FRAME = 8;

/**
 * A captured document that asks for nothing. A sandbox and a policy stop scripts and loads, but not the
 * connections that a browser opens ahead of time for a hint, a link or a frame, so every address goes.
 * All text is escaped anew: whatever a browser makes of the result, it holds no tag but those written here.
 * Style sheets and images that the evidence holds are put in place.
 */
export function inertSnapshot(dom: string, url: string, recorded: Recorded, depth = 0): string {
  const out = ['<!doctype html>', POLICY];
  let base = url;
  let droppedDepth = 0;
  let isInStyle = false;
  const find = (address = ''): ReturnType<Recorded> =>
    URL.canParse(address, base) ? recorded(new URL(address, base).href) : undefined;

  const safeAttributes = (name: string, given: Record<string, string>): Record<string, string> => {
    const kept = Object.fromEntries(
      Object.entries(given).filter(([key]) => /^[a-z_][\w:.-]*$/.test(key) && !URL_ATTRIBUTES.test(key)),
    );
    const href = given.href ?? given['xlink:href'];
    // A link keeps its look, and an icon the drawing that it refers to.
    if (href !== undefined) kept.href = name === 'use' && href.startsWith('#') ? href : 'about:srcdoc#';
    if (name === 'img' && given.src) {
      const image = find(given.src);
      if (given.src.startsWith('data:image/')) kept.src = given.src;
      else if (image) kept.src = `data:${image.type};base64,${image.bytes.toString('base64')}`;
    }
    if (name === 'iframe' && given.srcdoc && depth < DEEPEST_FRAME) {
      kept.srcdoc = inertSnapshot(given.srcdoc, base, recorded, depth + 1);
    }
    return kept;
  };

  new Parser({
    onopentag(name, given) {
      if (droppedDepth === 0 && name === 'base' && given.href && URL.canParse(given.href, base)) {
        base = new URL(given.href, base).href;
      }
      if (droppedDepth === 0 && name === 'link' && given.rel?.toLowerCase() === 'stylesheet') {
        const sheet = find(given.href)?.bytes.toString();
        if (sheet) out.push(`<style media="${escapeUTF8(given.media ?? 'all')}">${asCss(sheet)}</style>`);
      }
      if (droppedDepth > 0 || DROPPED.has(name)) droppedDepth++;
      if (droppedDepth > 0 || !isName(name)) return;
      const attributes = Object.entries(safeAttributes(name, given));
      out.push(`<${name}${attributes.map(([key, value]) => ` ${key}="${escapeUTF8(value)}"`).join('')}>`);
      isInStyle = name === 'style';
    },
    ontext(text) {
      if (droppedDepth === 0) out.push(isInStyle ? asCss(text) : escapeUTF8(text));
    },
    onclosetag(name) {
      isInStyle = false;
      if (droppedDepth > 0) droppedDepth--;
      else if (isName(name) && !VOID.test(name)) out.push(`</${name}>`);
    },
  }).end(dom);
  return out.join('');
}

function isName(name: string): boolean {
  return /^[a-z][\w:.-]*$/i.test(name);
}

/** Entities mean nothing in a style sheet. Only a `<` that could open a tag is escaped: `width < 5px` is CSS. */
function asCss(text: string): string {
  return text.replace(/<(?![\s=\d])/g, '\\3c ');
}
