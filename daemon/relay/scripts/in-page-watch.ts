import type { PageWorld } from '../../../shared/recorder/page/in-page/page-world.ts';

type Write = {
  before?: string;
  after?: string;
  url?: string;
  html_before?: string;
  html_after?: string;
};

interface PageWatch {
  begin(script: WatchedScript, view: Window): void;
  /** Waits for writes. It gives null to a caller who is no longer needed. */
  next(): Promise<Write[] | null>;
  /** The script has returned. Gives the writes that nobody has taken. */
  end(): Write[];
}

export interface WatchedScript {
  /** Its source, where that is short. */
  source: string;
  /** What the product's scripts call themselves in a stack. */
  names: string[];
  lingers: boolean;
  /** It is a command that edits the DOM from outside, so all that changes until `end` is the product's. */
  isEdit: boolean;
  /** A check looks at elements, so a write counts even if it changes no text. */
  readsHtml: boolean;
}

/**
 * Runs in the world in which a script of the product's is about to run, and may use nothing from outside its own
 * body. It wraps the ways to change what a page shows. The stack tells whose call each is: a script that clicks
 * has the page's own code on the stack by the time that anything is written.
 */
export function watchWrites(
  script: WatchedScript,
  textOf: NonNullable<PageWorld['tabwitnessText']>,
): PageWatch {
  type Realm = typeof window;
  const KEY = Symbol.for('tabwitness');
  const OWNERS =
    `Node Element HTMLElement SVGElement CharacterData Attr ShadowRoot DocumentFragment Document Range
    CSSStyleSheet HTMLDetailsElement HTMLDialogElement HTMLIFrameElement HTMLOptionElement HTMLAnchorElement
    HTMLOutputElement HTMLTableElement HTMLTableRowElement`.split(/\s+/);
  const WRITERS =
    `innerHTML outerHTML innerText outerText textContent nodeValue data text value srcdoc hidden open id
    body className adoptedStyleSheets append appendChild appendData prepend before after insertBefore moveBefore
    insertAdjacentElement insertAdjacentHTML insertAdjacentText insertData insertNode insertRule insertRow insertCell
    replaceWith replaceChild replaceChildren replaceData replaceSync deleteData deleteRule deleteContents remove
    removeChild setHTML setHTMLUnsafe write writeln surroundContents setAttribute setAttributeNS removeAttribute
    toggleAttribute show showModal showPopover`.split(/\s+/);
  /** What jQuery and its kin call the same. */
  const PENS =
    /^(?:text|html|(?:append|prepend)(?:To)?|before|after|insert(?:Before|After)|replace(?:With|All))$/;
  const CONTEXT = 500;

  let top = window as Realm;
  while (top.frameElement) top = top.parent as Realm;
  const known: PageWatch | undefined = Reflect.get(top, KEY);
  if (known) {
    known.begin(script, window);
    return known;
  }

  const views = new Set<Realm>();
  const undo: (() => void)[] = [];
  const names = new Set<string>();
  let sources: string[] = [];
  let writes: Write[] = [];
  let waiter: ((writes: Write[] | null) => void) | undefined;
  /** The text from before the product's present run of writes. */
  let before: string | undefined;
  let htmlBefore: string | undefined;
  let [running, stays, isEdit] = [0, false, false];

  const isReachable = (view: Window): boolean => !view.closed && Object.getPrototypeOf(view) !== null;
  // Such a frame shows its text only once it has loaded.
  const givenText = (frame: Element): string =>
    frame.getAttribute('srcdoc') ??
    frame
      .getAttribute('src')
      ?.match(/^data:.*/s)?.[0]
      .replaceAll('%20', ' ') ??
    '';
  const readText = (): string =>
    Array.from(views, (view) => (isReachable(view) ? textOf(view.document, givenText) : '')).join('\n');

  // Some pages copy what is typed, a password too, into the attribute.
  const readHtml = (): string | undefined =>
    script.readsHtml
      ? `<html>${Array.from(views, (view) => (isReachable(view) ? (view.document.body?.outerHTML ?? '') : ''))
          .join('')
          .replace(/<(script|style|textarea)\b([^>]*)>[\s\S]*?<\/\1>/g, '<$1$2></$1>')
          .replace(/<input\b[^>]*>/g, (tag) =>
            / type="(?:submit|button|reset|checkbox|radio)"/.test(tag)
              ? tag
              : tag.replace(/ value="[^"]*"/, ''),
          )}</html>`
      : undefined;

  const report = (write: Write): void => {
    writes.push(write);
    waiter?.(writes.splice(0));
    waiter = undefined;
  };
  const open = (): void => {
    if (before !== undefined) return;
    before = readText();
    htmlBefore = readHtml();
    queueMicrotask(close);
  };
  const close = (): void => {
    if (before === undefined || isEdit) return;
    const [old, now] = [before, readText()];
    before = undefined;
    const html = readHtml();
    if (html !== htmlBefore) report({ html_before: htmlBefore, html_after: html });
    if (old === now) return;
    let [start, end] = [0, 0];
    while (start < old.length && old[start] === now[start]) start++;
    while (start + end < Math.min(old.length, now.length) && old.at(-1 - end) === now.at(-1 - end)) end++;
    const cut = (text: string): string =>
      text.slice(Math.max(0, start - CONTEXT), text.length - end + CONTEXT);
    report({ before: cut(old), after: cut(now) });
  };

  const stackOf = (trap: (...args: never[]) => unknown): NodeJS.CallSite[] => {
    const { prepareStackTrace, stackTraceLimit } = Error;
    const trace = { stack: [] };
    Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: 20 });
    Error.captureStackTrace(trace, trap);
    const { stack } = trace;
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    return stack;
  };
  const isPageCode = (site: NodeJS.CallSite): boolean => {
    const [file, name] = [site.getFileName(), site.getScriptNameOrSourceURL()];
    if (file) return !/^(?:data|blob):/.test(file);
    return name ? !names.has(name) : /\(https?:/.test(site.getEvalOrigin() ?? '');
  };
  const isByProduct = (trap: (...args: never[]) => unknown, args: unknown[]): boolean => {
    const stack = stackOf(trap);
    const called = stack.findLast(isPageCode);
    if (!called) return true;
    // Outside an event, the page's own library is only the pen: `$('#status').text('Saved')`.
    const isGiven = (arg: unknown): boolean =>
      typeof arg === 'string' && arg.trim() !== '' && sources.some((source) => source.includes(arg));
    const isPen =
      called !== stack.at(-1) &&
      [called.getMethodName(), called.getFunctionName()].some((name) => PENS.test(name ?? ''));
    return running > 0 && !window.event && (isPen || args.some(isGiven)) && !stack.every(isPageCode);
  };

  /** To write into an editor is to fill it in. */
  const fillsIn = (target: Partial<Range & HTMLElement> | undefined, name: string): boolean => {
    const node = (target?.commonAncestorContainer ?? target) as HTMLElement | undefined;
    const writesInside = /^(?:inner|text|append|prepend|insert(?:Before|Node)|replaceChild)/.test(name);
    return Boolean(node?.parentElement?.isContentEditable || (writesInside && node?.isContentEditable));
  };

  type Around = (call: () => unknown, isProducts: () => boolean) => unknown;
  const wrap = (owner: object | undefined, name: string, part: 'set' | 'get', around: Around): void => {
    const old = owner && Object.getOwnPropertyDescriptor(owner, name);
    const key = typeof old?.value === 'function' ? 'value' : part;
    if (!owner || !old?.configurable || !old[key]) return;
    const apply = (original: () => unknown, target: unknown, args: unknown[]): unknown => {
      const call = (): unknown => Reflect.apply(original, target, args);
      return views.size > 0
        ? around(call, () => isByProduct(apply, args) && !fillsIn(target as HTMLElement, name))
        : call();
    };
    const proxy = new Proxy(old[key], { apply });
    Object.defineProperty(owner, name, { ...old, [key]: proxy });
    undo.push(() => {
      if (Object.getOwnPropertyDescriptor(owner, name)?.[key] === proxy)
        Object.defineProperty(owner, name, old);
    });
  };
  const write: Around = (call, isProducts) => {
    if (isProducts()) open();
    else close();
    return call();
  };
  const act: Around = (call) => {
    close();
    return call();
  };
  const watchView = (view: Realm): void => {
    if (!isReachable(view)) return;
    for (let index = 0; index < view.length; index++) watchView(view[index] as Realm);
    if (views.has(view)) return;
    views.add(view);
    for (const owner of OWNERS.map((name) => Reflect.get(view, name)?.prototype)) {
      for (const name of WRITERS) wrap(owner, name, 'set', write);
      for (const name of ['style', 'classList']) wrap(owner, name, 'get', write);
      for (const name of ['click', 'focus', 'blur', 'execCommand']) wrap(owner, name, 'set', act);
    }
    wrap(view.EventTarget.prototype, 'dispatchEvent', 'set', act);
    for (const name of ['pushState', 'replaceState']) {
      wrap(view.History.prototype, name, 'set', (call, isProducts) => {
        const from = view.location.href;
        call();
        if (view === view.top && view.location.href !== from && isProducts())
          report({ url: view.location.href });
      });
    }
    wrap(view.URL, 'createObjectURL', 'set', (call, isProducts) => {
      const url = String(call());
      if (isProducts()) report({ url });
      return url;
    });
    wrap(view, 'open', 'set', (call) => {
      const popup = call() as Realm | null;
      close();
      if (popup) watchView(popup);
      return popup;
    });
  };

  const watch: PageWatch = {
    begin(next, view) {
      running++;
      stays ||= next.lingers;
      sources.push(next.source);
      for (const name of next.names) names.add(name);
      watchView(top);
      watchView(view as Realm);
      if (!next.isEdit) return;
      open();
      isEdit = true;
    },
    next() {
      waiter?.(null);
      waiter = undefined;
      if (writes.length > 0) return Promise.resolve(writes.splice(0));
      return views.size === 0
        ? Promise.resolve(null)
        : new Promise((resolve) => {
            waiter = resolve;
          });
    },
    end() {
      isEdit = false;
      close();
      if (--running === 0) sources = [];
      if (running === 0 && !stays) {
        for (const step of undo) step();
        views.clear();
        Reflect.deleteProperty(top, KEY);
        waiter?.(null);
      }
      const rest = writes;
      writes = [];
      return rest;
    },
  };
  Object.defineProperty(top, KEY, { value: watch, configurable: true });
  watch.begin(script, window);
  return watch;
}
