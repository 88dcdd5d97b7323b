import browser from 'webextension-polyfill';
import type { AttemptTabs } from './attempt-tabs.ts';
import { fenceRules } from './fence-rules.ts';

/** Keeps the browser's request rules in step with the attempts and their tabs. */
export class Fences {
  readonly #attempts: () => Iterable<AttemptTabs>;
  #applied: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(attempts: () => Iterable<AttemptTabs>) {
    this.#attempts = attempts;
  }

  /** Resolves once the rules match the present. Calls made during an update share the next one. */
  update(): Promise<void> {
    if (this.#next) return this.#next;
    const next = this.#applied.then(() => {
      this.#next = undefined;
      return this.#apply();
    });
    this.#next = next;
    this.#applied = next.catch(() => {});
    return next;
  }

  async #apply(): Promise<void> {
    const api = browser.declarativeNetRequest;
    const [present, known] = await Promise.all([api.getSessionRules(), browser.tabs.query({})]);
    const attempts = [...this.#attempts()].map(({ settings, tabs, held }) => ({
      settings,
      tabIds: [...tabs.keys()],
      heldTabIds: [...tabs.values()].filter(({ key }) => held.includes(key)).map(({ id }) => id),
    }));
    const addRules = fenceRules(
      attempts,
      known.flatMap(({ id }) => id ?? []),
    );
    await api.updateSessionRules({ removeRuleIds: present.map(({ id }) => id), addRules });
  }
}
