import { within } from '../time-limit.ts';

/** Input that opens a dialog, and a screenshot of a stuck page, are never answered. */
const WAIT_MS = 5000;
const SETS_METRICS = /^Emulation\.(set|clear)DeviceMetricsOverride$/;

/**
 * Under device emulation a screenshot rescales the page for a moment, and then puts back the metrics that it
 * found. A click meanwhile would land elsewhere, and new metrics would be undone, so these take turns.
 */
export class ScreenTurns {
  #isEmulating = false;
  #screenshot: Promise<unknown> | undefined;
  readonly #underWay = new Set<Promise<unknown>>();

  send<T>(method: string, send: () => Promise<T>): Promise<T> {
    if (method === 'Page.captureScreenshot' && (this.#isEmulating || this.#underWay.size > 0)) {
      const taken = Promise.all([this.#screenshot, ...this.#underWay]).then(send);
      const screenshot = within(WAIT_MS, taken).then(() => {
        if (this.#screenshot === screenshot) this.#screenshot = undefined;
      });
      this.#screenshot = screenshot;
      return taken;
    }
    const setsMetrics = SETS_METRICS.test(method);
    if (setsMetrics) this.#isEmulating = method.includes('.set');
    if (!setsMetrics && !(method.startsWith('Input.') && (this.#isEmulating || this.#screenshot)))
      return send();
    const sent = this.#screenshot ? this.#screenshot.then(send) : send();
    const work: Promise<unknown> = within(WAIT_MS, sent).then(() => this.#underWay.delete(work));
    this.#underWay.add(work);
    return sent;
  }
}
