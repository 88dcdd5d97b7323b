import type { EventOf } from '../../../../shared/evidence/event.ts';
import type { Evidence } from '../../../../shared/evidence/evidence.ts';
import { headerValue } from '../../../../shared/recorder/network/headers.ts';
import { type Entry, REQUEST_ID_HEADER } from '../site-log.ts';
import { anyOf, type CheckResult, fails, holds, neverHappened, undecided } from './checks.ts';

/** How far apart the site's and the browser's times for one request can be. */
const SKEW_MS = 2000;

/** The browser's side of what a site recorded. */
export class Witness {
  /** With no browser of ours, the site's word is all that there is. */
  readonly siteOnly: boolean;
  readonly #evidence: Evidence;
  readonly #requests: EventOf<'request'>[];
  readonly #byId = new Map<string, EventOf<'request'>>();
  readonly #browserStartOfTab: Map<string, string>;

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
    this.siteOnly = evidence.last('started')?.browser.kind === 'none';
    this.#requests = evidence.requests();
    this.#browserStartOfTab = new Map(evidence.all('tab').map(({ tab, life }) => [tab, life]));
    for (const request of this.#requests) {
      const id = headerValue(request.response?.headers ?? [], REQUEST_ID_HEADER);
      // A later response with the same id can only be a copy.
      if (id !== undefined && !this.#byId.has(id)) this.#byId.set(id, request);
    }
  }

  /** Whether the browser got the response that the site served. `what` names it: "the live screen". */
  read(entry: Entry, what: string): CheckResult {
    if (this.siteOnly) return holds(`The site served ${what}.`, entry);
    const request = this.#byId.get(entry.request_id);
    if (!request) return this.#unseen(entry, `The site served ${what}`);
    const supplied = this.#evidence.suppliedBy(request);
    return supplied
      ? fails(`The product itself supplied or altered the response with ${what}.`, supplied, request, entry)
      : holds(`The site served ${what}, and the browser got it.`, entry, request);
  }

  /** Whether any of these reads counts. `never` is said when there are none. */
  anyRead(entries: Entry[], what: string, never: string, after?: Entry): CheckResult {
    return (
      anyOf(entries.map((entry) => this.read(entry, what))) ?? neverHappened(this.#evidence, never, after)
    );
  }

  /** Whether the browser sent what the site received. Unlike a read, it need not have waited for the answer. */
  sent(entry: Entry, what: string): CheckResult {
    if (this.siteOnly) return holds(`The site received ${what}.`, entry);
    const request = this.requestOf(entry);
    if (!request) return this.#unseen(entry, `The site received ${what}`);
    const supplied = this.#evidence.suppliedBy(request);
    return supplied
      ? fails(`The product itself supplied or altered the exchange with ${what}.`, supplied, request, entry)
      : holds(`The browser sent ${what}, and the site received it.`, entry, request);
  }

  requestOf(entry: Entry): EventOf<'request'> | undefined {
    return (
      this.#byId.get(entry.request_id) ??
      this.#requests.find(
        ({ response, method, url, t }) =>
          !response &&
          method === entry.method &&
          url.endsWith(entry.path) &&
          Math.abs(t - entry.t) <= SKEW_MS,
      )
    );
  }

  /** Which start of the browser made a request, where the evidence has it. */
  browserStartOf(entry: Entry): string | undefined {
    const request = this.#byId.get(entry.request_id);
    return request && this.#browserStartOfTab.get(request.tab);
  }

  #unseen(entry: Entry, clause: string): CheckResult {
    const [gap] = this.#evidence.gaps('network', entry.t - SKEW_MS, entry.t + SKEW_MS);
    return gap
      ? undecided(`${clause} while the browser was not being recorded: ${gap.cause}.`, gap, entry)
      : fails(`${clause}, but the attempt's browser did not see that request.`, entry);
  }
}
