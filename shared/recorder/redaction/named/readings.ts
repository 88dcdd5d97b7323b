const SHORTEST_KEPT = 64 * 1024;
const MOST_KEPT = 8;

/**
 * What was found in the latest long texts. A body is read when it is seen and again when it is stored, and a page's
 * inline scripts are in each of its snapshots.
 */
export class Readings<Found> {
  #latest: { text: string; how: string; found: Found }[] = [];

  /** `how` names all but the text that `read` depends on. */
  of(text: string, how: string, read: () => Found): Found {
    if (text.length < SHORTEST_KEPT) return read();
    const known = this.#latest.find((one) => one.how === how && one.text === text);
    const reading = known ?? { text, how, found: read() };
    this.#latest = [reading, ...this.#latest.filter((one) => one !== reading)].slice(0, MOST_KEPT);
    return reading.found;
  }
}
