/**
 * What the recorder keeps in a page's isolated world, which the page's own scripts can't see. The functions in
 * this folder are sent to the page as source text, so each may use nothing from outside its own body.
 */
export type PageWorld = typeof globalThis & {
  tabwitnessReport?(payload: string): void;
  tabwitnessFields?: {
    isSecret(element: Element): boolean;
    /** What the secret fields hold, but for one that is half typed. */
    values(): string[];
    setPrivate(on: boolean): void;
    stop(): void;
  };
  tabwitnessRead?(): FrameReading | null;
};

/** A frame that only its own world can read. `index` is its place in `window.frames`, or -1. */
export type ForeignFrame = { index: number; url: string };

/** In `dom` and `text`, NUL + `f` + n + NUL stands for `frames[n]`, and the same with `m` for `masked[n]`. */
export type DocumentReading = {
  url: string;
  dom: string;
  text: string;
  frames: (DocumentReading | (ForeignFrame & { path: number[] }))[];
  masked: string[];
};

export type FrameReading = DocumentReading & {
  /** The indexes that lead from the top frame to this one. */
  path: number[];
  title: string;
  viewport: { width: number; height: number; scale: number };
  /** What changes the picture without changing the DOM: scrolling, loaded images. */
  looks: string;
  /** It has a canvas or a video, so only its picture can tell whether it changed. */
  paints: boolean;
  secrets: string[];
};

export type PageReport = { secrets?: string[]; input?: boolean; leaving?: FrameReading | null };
