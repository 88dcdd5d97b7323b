export type Serialised = { url: string; html: string; charset: string; cut: boolean };

/**
 * Runs inside a frame, so it may use nothing from outside itself. Writes the document as it is shown: open
 * shadow roots and slots in place, and what the styles decide as marks (see `Mark`). `owners[i]` is the
 * element that shows the frame `keys[i]`.
 */
export function serialise(mostChars: number, keys: string[], ...owners: Element[]): Serialised {
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
  const UNSTYLED = /^(head|noscript|br|source|track|option|optgroup|audio|area|col|colgroup)$/;
  const parts: string[] = [];
  let chars = 0;
  const put = (text: string): void => {
    parts.push(text.slice(0, Math.max(0, mostChars - chars)));
    chars += text.length;
  };
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

  function marksOf(element: Element, style: CSSStyleDeclaration): string {
    const { display } = style;
    if (display === 'none' || (style.visibility !== 'visible' && !showsLater(element))) return 'hidden';
    if (display === 'contents') return '';
    if (/^(inline|ruby|math)/.test(display)) {
      const sides = [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight];
      const isApart = element.localName !== 'code' && sides.some((side) => Number.parseFloat(side) >= 3);
      return isApart ? 'inline gap' : 'inline';
    }
    // A drop capital floats, and is still part of its word.
    if (style.float !== 'none' && element.textContent?.length === 1) return 'inline';
    return style.position === 'fixed' ? 'block floating' : 'block';
  }

  /** Scroll animations keep real content invisible until it is reached, and a child can show itself. */
  function showsLater(element: Element): boolean {
    if (
      [...element.attributes].some(({ name, value }) => name !== 'id' && /animat|\bwow\b|reveal/i.test(value))
    ) {
      return getComputedStyle(element).position !== 'fixed';
    }
    const outer = element.parentElement;
    if (outer?.dataset && revealed.has(outer)) return true;
    return [...element.children].some((child) => child.checkVisibility({ visibilityProperty: true }));
  }
  const revealed = new Set<Element>();

  function childrenOf(element: Element): Iterable<Node> {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
  }

  function attributesOf(element: Element): string {
    const isField = element instanceof HTMLInputElement && !/^(submit|button|reset)$/.test(element.type);
    let text = '';
    for (const { name, value } of element.attributes) {
      // What a field holds may be the owner's: a password, a token, a filled-in address.
      if (!/^[\w:.-]+$/.test(name) || name.startsWith('data-tw') || (isField && name === 'value')) continue;
      if (value.length < 8192 || name === 'srcdoc') text += ` ${name}="${escaped(value)}"`;
    }
    const key = keys[owners.indexOf(element)];
    return key ? `${text} data-tw-frame="${key}"` : text;
  }

  function write(element: Element, styled: boolean, depth: number): void {
    const name = element.localName;
    if (name === 'script' && element.getAttribute('type') === 'application/ld+json') {
      put(`<script type="application/ld+json">${element.textContent?.replaceAll('<', '\\u003c')}</script>`);
    }
    if (/^(script|style|template|path)$/.test(name)) return;
    const style = styled && !UNSTYLED.test(name) ? getComputedStyle(element) : undefined;
    const marks = style ? marksOf(element, style) : '';
    if (
      style &&
      marks !== 'hidden' &&
      style.visibility !== 'visible' &&
      !element.querySelector('[style*=visible]')
    ) {
      revealed.add(element);
    }
    put(`<${name}${attributesOf(element)}${marks && ` data-tw="${marks}"`}>`);
    if (VOID.test(name)) return;
    const breaksShow =
      style && /^(preserve|break-spaces)/.test(style.whiteSpaceCollapse) && !element.closest('pre');
    for (const child of name === 'textarea' || name === 'iframe' ? [] : childrenOf(element)) {
      if (chars > mostChars) break;
      if (child instanceof Element && depth < 1000) {
        write(child, Boolean(style) && marks !== 'hidden' && name !== 'svg' && name !== 'math', depth + 1);
      } else if (child instanceof Element || child instanceof Text) {
        const text = child.textContent ?? '';
        // With scripts on, the browser keeps the markup inside `noscript` as text.
        if (name === 'noscript') put(text.replace(/<!--[\s\S]*?(-->|$)/g, ''));
        else put(breaksShow ? escaped(text).replaceAll('\n', '<br>') : escaped(text));
      }
    }
    put(`</${name}>`);
  }

  if (document.documentElement) write(document.documentElement, true, 0);
  return { url: location.href, html: parts.join(''), charset: document.characterSet, cut: chars > mostChars };
}
