import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { OPEN_REQUEST_LIMIT } from '../../../../shared/recorder/limits.ts';
import { testRecorder } from '../../../support/recorded-tab.ts';

const request = fc.record({
  // Few URLs, so that requests which look alike overlap.
  path: fc.constantFrom('a', 'b'),
  redirects: fc.array(fc.record({ cached: fc.boolean() }), { maxLength: 2 }),
  end: fc.constantFrom('finished', 'finished', 'failed', 'open'),
  seenBy: fc.constantFrom('both', 'both', 'debugger', 'backstop'),
  endsInChild: fc.boolean(),
});

/** A request's events as lanes. Each lane comes from one process, in order; lanes interleave freely. */
function lanesOf({ path, redirects, end, seenBy, endsInChild }, number, recorder) {
  const requestId = `r${number}`;
  const cdp =
    (method, params, child = undefined) =>
    () =>
      recorder.onEvent('tab', {
        method: `Network.${method}`,
        params: { requestId, timestamp: 1, ...params },
        child,
      });
  const lanes = { main: [], child: [], wireRequests: [], wireResponses: [], backstop: [] };
  const start = Date.now();
  const hops = [...redirects, { cached: false }].map(({ cached }, index) => ({
    // Two sources can tell like requests apart only if both saw them all.
    url: `http://site.test/${seenBy === 'both' ? path : requestId}/${index}`,
    mark: `${number}.${index}`,
    status: index < redirects.length ? 302 : end === 'finished' ? 200 : undefined,
    cached,
  }));
  for (const [index, { url, mark, status, cached }] of hops.entries()) {
    const before = hops[index - 1];
    const redirect = before && {
      redirectResponse: { status: 302, headers: {} },
      redirectHasExtraInfo: !before.cached,
    };
    const sent = { url, method: 'GET', headers: { mark } };
    lanes.main.push(
      cdp('requestWillBeSent', { request: sent, type: 'Fetch', wallTime: start / 1000, ...redirect }),
    );
    if (!cached)
      lanes.wireRequests.push(cdp('requestWillBeSentExtraInfo', { headers: { mark, wire: mark } }));
    if (!cached && status)
      lanes.wireResponses.push(
        cdp('responseReceivedExtraInfo', { statusCode: status, headers: { wire: mark } }),
      );
    const details = { requestId, url, method: 'GET', type: 'xmlhttprequest', frameId: 0, timeStamp: start };
    const step = (name, more) => () => recorder.onWebRequest('tab', name, { ...details, ...more });
    lanes.backstop.push(
      step('request'),
      step('headers', { requestHeaders: [{ name: 'mark', value: mark }] }),
    );
    if (status) lanes.backstop.push(step(status === 302 ? 'redirect' : 'completed', { statusCode: status }));
    else if (end === 'failed') lanes.backstop.push(step('error', { error: 'net::ERR_FAILED' }));
  }
  if (end === 'failed') lanes.main.push(cdp('loadingFailed', { errorText: 'net::ERR_FAILED' }));
  if (end === 'finished') {
    const response = { url: hops.at(-1).url, status: 200, headers: {} };
    lanes.main.push(cdp('responseReceived', { type: 'Fetch', response, hasExtraInfo: true }));
    lanes[endsInChild ? 'child' : 'main'].push(cdp('loadingFinished', {}, endsInChild ? 'frame' : undefined));
  }
  const { backstop, ...full } = lanes;
  return {
    lanes: [
      ...(seenBy === 'backstop' ? [] : Object.values(full)),
      ...(seenBy === 'debugger' ? [] : [backstop]),
    ],
    hops: hops.map((hop) => ({ ...hop, end, seenBy, requestId })),
  };
}

async function attached() {
  const made = testRecorder();
  const send = async (method, params) =>
    ({
      'Network.getResponseBody': { body: `body of ${params?.requestId}` },
      'Page.getFrameTree': { frameTree: { frame: { id: 'top', url: 'about:blank' } } },
      'Target.getTargetInfo': { targetInfo: { type: 'worker' } },
    })[method] ?? {};
  await made.recorder.attach('tab', { send });
  return made;
}

async function stop(recorder) {
  await Promise.all([recorder.stop(), vi.advanceTimersByTimeAsync(10_000)]);
}

const header = (headers, name) => headers.find((each) => each.name === name)?.value;

describe('the recorder', () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  it('gives each hop once, with its own headers and body, in any legal order of events', async () => {
    const property = fc.asyncProperty(
      fc.array(request, { minLength: 1, maxLength: 5 }),
      fc.infiniteStream(fc.tuple(fc.nat(), fc.constantFrom(0, 0, 0, 1, 10))),
      fc.boolean(),
      async (requests, choices, flushes) => {
        const { recorder, evidence } = await attached();
        const planned = requests.map((each, number) => lanesOf(each, number, recorder));
        const lanes = planned.flatMap((each) => each.lanes);
        for (const [choice, pause] of choices) {
          const waiting = lanes.filter((lane) => lane.length > 0);
          if (waiting.length === 0) break;
          waiting[choice % waiting.length].shift()();
          if (pause) await vi.advanceTimersByTimeAsync(pause);
          if (flushes && choice % 11 === 0) void recorder.flush();
        }
        await stop(recorder);

        const recorded = evidence().requests();
        const hops = planned.flatMap((each) => each.hops);
        expect(evidence().all('gap')).toEqual([]);
        expect(recorded.map((each) => header(each.headers, 'mark')).sort()).toEqual(
          hops.map((hop) => hop.mark).sort(),
        );
        for (const { url, mark, status, cached, end, seenBy, requestId } of hops) {
          const found = recorded.find((each) => header(each.headers, 'mark') === mark);
          expect(found).toMatchObject({ url, seen_by: seenBy === 'backstop' ? 'backstop' : 'debugger' });
          if (!status && end === 'open') {
            expect(found).toMatchObject({ pending: true, error: expect.stringContaining('recording ended') });
            continue;
          }
          expect([found.response?.status, found.error, found.pending]).toEqual([
            status,
            status ? undefined : 'net::ERR_FAILED',
            undefined,
          ]);
          if (seenBy === 'backstop' || !status) continue;
          expect(header(found.headers, 'wire')).toBe(cached ? undefined : mark);
          expect(header(found.response.headers, 'wire')).toBe(cached ? undefined : mark);
          if (status === 200) expect(evidence().text(found.response.body)).toBe(`body of ${requestId}`);
        }
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 200 });
  });

  const one = { path: 'a', redirects: [], end: 'finished', seenBy: 'both', endsInChild: false };
  const play = (lanes) => {
    for (const deliver of lanes.flat()) deliver();
  };

  it("lets the debugger's late account supersede the backstop's", async () => {
    const { recorder, evidence } = await attached();
    const { lanes } = lanesOf(one, 0, recorder);
    play(lanes.slice(-1));
    await vi.advanceTimersByTimeAsync(3000);
    expect(evidence().requests()).toMatchObject([{ seen_by: 'backstop' }]);
    play(lanes.slice(0, -1));
    await stop(recorder);
    expect(evidence().requests()).toMatchObject([{ seen_by: 'debugger' }]);
  });

  it('does not take a request that the debugger missed for a later one like it', async () => {
    const { recorder, evidence } = await attached();
    play(lanesOf(one, 0, recorder).lanes.slice(-1));
    await vi.advanceTimersByTimeAsync(300);
    play(lanesOf(one, 1, recorder).lanes);
    await stop(recorder);
    expect(
      evidence()
        .requests()
        .map((each) => `${each.seen_by} ${header(each.headers, 'mark')}`),
    ).toEqual(['backstop 0.0', 'debugger 1.0']);
  });

  it("ends a request with the backstop's answer when the debugger was forced off", async () => {
    const { recorder, evidence } = await attached();
    const { lanes } = lanesOf(one, 0, recorder);
    lanes[0][0]();
    recorder.detach('tab');
    await vi.advanceTimersByTimeAsync(1000);
    expect(evidence().requests()).toMatchObject([
      { pending: true, error: expect.stringContaining('debugger') },
    ]);
    play(lanes.slice(-1));
    await stop(recorder);
    expect(
      evidence()
        .requests()
        .map(({ response, pending, error }) => [response.status, pending, error]),
    ).toEqual([[200, undefined, undefined]]);
  });

  it('records an open request as pending, once, however long it stays open', async () => {
    const { recorder, events } = await attached();
    play(lanesOf({ ...one, end: 'open' }, 0, recorder).lanes);
    await vi.advanceTimersByTimeAsync(45 * 60_000);
    expect(events).toMatchObject([{ type: 'request', pending: true }]);
  });

  it('lets go of the oldest request when too many are open, and says so', async () => {
    const { recorder, evidence } = await attached();
    for (let number = 0; number <= OPEN_REQUEST_LIMIT; number++)
      play(lanesOf({ ...one, end: 'open', seenBy: 'debugger' }, number, recorder).lanes);
    await vi.advanceTimersByTimeAsync(600);
    expect(evidence().requests()).toMatchObject([
      { network_id: 'r0', error: expect.stringContaining('were open') },
    ]);
  });

  it("reads a page's fields before it emits what the backstop alone saw it send", async () => {
    const { recorder, evidence } = testRecorder();
    const inFrames = () => new Promise((resolve) => setTimeout(resolve, 900, ['["set-by-script"]']));
    recorder.pagesOf('tab').use({ inFrames, release: async () => {} });
    const details = {
      requestId: 'r',
      url: 'http://site.test/',
      method: 'POST',
      type: 'xmlhttprequest',
      frameId: 0,
      timeStamp: 1,
    };
    recorder.onWebRequest('tab', 'request', {
      ...details,
      requestBody: { formData: { a: ['set-by-script'] } },
    });
    recorder.onWebRequest('tab', 'completed', { ...details, statusCode: 200 });
    await vi.advanceTimersByTimeAsync(2000);
    expect(
      evidence()
        .requests()
        .map(({ body }) => body.content.utf8),
    ).toEqual([expect.stringMatching(/^a=REDACTED-/)]);
  });

  it('records a gap for an event that it cannot read', async () => {
    const { recorder, events } = await attached();
    recorder.onEvent('tab', { method: 'Network.requestWillBeSent', params: { requestId: 'r' } });
    await stop(recorder);
    expect(events).toMatchObject([{ type: 'gap', by: 'tabwitness' }]);
  });
});
