import type { Deed } from '../../../evidence/deed.ts';
import type { DraftOf } from '../../../evidence/event.ts';
import { type NetworkContext, withoutData } from '../../network/network-context.ts';
import { beginScript, endScript, placeFrame } from '../in-page/calls.ts';
import type { FramePlace, StepReport } from '../in-page/page-world.ts';
import { intentOf, ProductScripts } from './product-scripts.ts';

/** What the steps of a tab need of its pages. */
interface SteppedTab {
  readonly isTakenOver: boolean;
  /** It shows a page of which nothing may be kept. */
  readonly isWithheld: boolean;
  /** Moves a time past those of the tab's earlier events. */
  inOrder(at: number): number;
  ask<T, Args extends (boolean | string)[]>(
    asking: { doing: string; limitMs?: number },
    call: (...args: Args) => unknown,
    ...args: Args
  ): Promise<T[]>;
  onInput(): void;
}

type RecentStep = {
  report: StepReport;
  late_ms?: number;
  places?: FramePlace[];
  isQueued?: boolean;
  /** Set while typing may go on. Half of a secret would not be recognised. */
  timer?: ReturnType<typeof setTimeout>;
};

type Teller = 'page' | 'debugger';

const TYPING_PAUSE_MS = 10_000;
const PLACING_MS = 6000;
/** A step can be reported again until this many others have begun. */
const MOST_RECENT = 20;
/** The page's word that a navigation is its own can come this long before or after the browser's. */
const SAME_NAVIGATION_MS = 1000;
/** Placeholders of shorter secrets, such as the boxes of a code, would show which of them are equal. */
const SHORTEST_PLACEHELD = 4;

/** One tab's steps: what its frames report, and the navigations and dialogs that the browser does. */
export class StepRecorder {
  readonly #scripts = new ProductScripts();
  readonly #tab: string;
  readonly #pages: SteppedTab;
  readonly #context: Pick<NetworkContext, 'queue' | 'redactor' | 'loginOrigins'>;
  readonly #recent = new Map<string, RecentStep>();
  /** A worker that starts again must not repeat an id. */
  readonly #series = Date.now().toString(36);
  #count = 0;
  #ownNavigations: { url: string; at: number; isTaken?: boolean; toldBy?: Teller }[] = [];

  constructor(
    tab: string,
    pages: SteppedTab,
    context: Pick<NetworkContext, 'queue' | 'redactor' | 'loginOrigins'>,
  ) {
    this.#tab = tab;
    this.#pages = pages;
    this.#context = context;
  }

  /** Runs a script of the product's. If it may change the page, the page is compared before and after. */
  async duringScript<T>(params: Record<string, unknown>, run: () => Promise<T>): Promise<T> {
    const intent = intentOf(params);
    const { changing, scrolls } = intent;
    const id = this.#newId();
    if (changing) await this.#pages.ask({ doing: 'watching a script' }, beginScript, id, scrolls);
    const end = this.#scripts.begin(intent);
    try {
      return await run();
    } finally {
      end();
      if (changing) void this.#pages.ask({ doing: 'watching a script' }, endScript, id, changing, scrolls);
    }
  }

  /** A step as it stands. It is `late` if its page has since gone. */
  onReport(given: StepReport, late = false): void {
    const known = this.#recent.get(given.id);
    if (!known && given.scripted && !this.#scripts.mayHaveActed()) return;
    if (!known) this.flush();
    if (!known && !late) this.#pages.onInput();
    const at = known?.report.at ?? (late ? given.at : this.#pages.inOrder(given.at));
    const report = { ...this.#guarded(given), at };
    const late_ms = Math.floor(at - given.at) || undefined;
    const recent: RecentStep = Object.assign(known ?? { late_ms }, { report });
    if (!known) this.#remember(recent);
    clearTimeout(recent.timer);
    const isTyping = report.kind === 'type' || report.key?.length === 1;
    recent.timer = isTyping ? setTimeout(() => this.flush(), TYPING_PAUSE_MS) : undefined;
    if (!isTyping) this.#queue(recent);
  }

  /** A navigation has begun. It is a step unless the page turns out to have asked for it. */
  onNavigating(at: number, url: string, how?: Deed['how']): void {
    if (url === 'about:blank') return;
    this.flush();
    const scripted = this.#scripts.mayHaveNavigated() || undefined;
    const step = {
      type: 'step',
      kind: 'navigate',
      tab: this.#tab,
      id: this.#newId(),
      url: withoutData(url),
      how,
      scripted,
    } as const;
    const begun = this.#pages.inOrder(at);
    this.#context.queue.put(() => {
      const own = this.#ownNavigations.find(
        (each) => !each.isTaken && each.url === url && Math.abs(each.at - at) < SAME_NAVIGATION_MS,
      );
      if (own) own.isTaken = true;
      return own && !scripted ? undefined : { ...step, at: begun };
    }, begun);
  }

  /** A reload is told twice, by the page and by the debugger, at any distance. `toldBy` pairs the two. */
  onOwnNavigation(url: string, toldBy?: Teller): void {
    const at = Date.now();
    const recent = this.#ownNavigations.filter((each) => at - each.at < 10 * SAME_NAVIGATION_MS);
    const twin = toldBy && recent.find((each) => each.url === url && each.toldBy && each.toldBy !== toldBy);
    if (twin) Object.assign(twin, { at, toldBy: undefined });
    this.#ownNavigations = twin ? recent : [...recent, { url, at, toldBy }];
  }

  onDialog(openedAt: number, dialog: NonNullable<Deed['dialog']>, answer: string): void {
    const text = dialog.type === 'prompt' && dialog.accepted ? answer : undefined;
    this.onReport({
      id: this.#newId(),
      at: openedAt,
      duration_ms: Date.now() - openedAt,
      address: '',
      path: [],
      kind: 'dialog',
      dialog,
      text,
    });
  }

  /** Typing has ended. */
  flush(): void {
    for (const recent of this.#recent.values()) {
      if (!recent.timer) continue;
      clearTimeout(recent.timer);
      recent.timer = undefined;
      this.#queue(recent);
    }
  }

  #newId(): string {
    return `${this.#series}-${++this.#count}`;
  }

  /** Less what may not be kept. */
  #guarded(report: StepReport): StepReport {
    const { id, at, address, kind, key, text } = report;
    const isCharacter = key !== undefined && [...key].length === 1 && !report.modifiers;
    if (this.#pages.isWithheld || this.#context.loginOrigins(address))
      return { id, at, address, path: [], ...(isCharacter ? { kind: 'type' } : { kind, key }) };
    if (!report.secret && !(this.#pages.isTakenOver && (text || isCharacter))) return report;
    return { ...report, kind: isCharacter ? 'type' : kind, key: undefined, secret: true };
  }

  #remember(recent: RecentStep): void {
    const { id, path, places: known = [] } = recent.report;
    this.#recent.set(id, recent);
    for (const old of [...this.#recent.keys()].slice(0, -MOST_RECENT)) this.#recent.delete(old);
    if (known.length === path.length) return;
    void this.#pages
      .ask<FramePlace, [string]>(
        { doing: 'placing a frame', limitMs: PLACING_MS },
        placeFrame,
        JSON.stringify(path),
      )
      .then((places) => {
        recent.places = places;
        if (!recent.timer) this.#queue(recent);
      });
  }

  #queue(recent: RecentStep): void {
    if (recent.isQueued) return;
    recent.isQueued = true;
    this.#context.queue.put(() => {
      recent.isQueued = false;
      return recent.timer ? undefined : this.#eventOf(recent);
    });
  }

  #eventOf({
    report: { address, path, places: known = [], text, ...step },
    late_ms,
    places = [],
  }: RecentStep): DraftOf<'step'> {
    const isShown = text !== undefined && (!step.secret || text === '' || text.length >= SHORTEST_PLACEHELD);
    const utf8 = isShown && step.secret ? this.#context.redactor.field(text) : text;
    const body = isShown && utf8 !== undefined ? { content: { utf8 } } : undefined;
    const placed = inTab(step, path, [...known, ...places]);
    return { type: 'step', tab: this.#tab, ...step, ...placed, late_ms, text: body };
  }
}

type Placed = Pick<StepReport, 'target' | 'onto' | 'box' | 'point' | 'scrolled'>;

/** Takes a step from the terms of its frame to those of its tab. */
function inTab({ target, onto, box, point, scrolled }: Placed, path: number[], places: FramePlace[]): Placed {
  const known = path.map((_, depth) => places.find((place) => place.depth === depth));
  const frames = path.length > 0 ? known.map((place) => place?.selector ?? '') : undefined;
  const move = ({ x, y }: { x: number; y: number }): { x: number; y: number } => ({
    x: Math.round(known.reduce((sum, place) => sum + (place?.x ?? 0), x)),
    y: Math.round(known.reduce((sum, place) => sum + (place?.y ?? 0), y)),
  });
  const isPlaced = known.every(Boolean);
  return {
    target: target && { ...target, frames },
    onto: onto && { ...onto, frames },
    box:
      isPlaced && box
        ? { ...move(box), width: Math.round(box.width), height: Math.round(box.height) }
        : undefined,
    point: isPlaced && point ? move(point) : undefined,
    scrolled: frames ? known[0]?.scrolled : scrolled,
  };
}
