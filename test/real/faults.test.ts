import { afterAll, expect, test, vi } from 'vitest';
import { setDiagnosticSink } from '../../shared/diagnostics.ts';
import { sleep } from '../../shared/time-limit.ts';
import { browserHands } from '../support/browser-hands.ts';
import { PATIENTLY, startAttempt } from '../support/live-attempt.ts';
import { startLoggingServer } from '../support/logging-server.ts';
import { scratchDir } from '../support/scratch.ts';

const site = await startLoggingServer({
  '/': '<meta name="viewport" content="width=device-width"><h1>Home</h1><input id="password" type="password">',
  '/menu': '<meta name="viewport" content="width=device-width"><h1>Menu</h1>',
  '/ping': 'pong',
  '/never': () => undefined,
  '/paper.pdf': {
    type: 'application/pdf',
    body: '%PDF-1.1\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>',
  },
});
afterAll(() => site.close());

async function start(task = {}, flags = []) {
  const hands = await browserHands(flags);
  const live = await startAttempt({ start_url: site.origin, ...task }, {}, hands.env);
  const client = await live.playwright();
  await client.page.goto(site.origin);
  const [link] = live.daemon.extensions.links();
  const ping = (name: string) =>
    client.page.evaluate(`fetch('/ping?${name}').then((answer) => answer.text())`);
  /** Resolves once a new worker has taken the tab up again. */
  const withNewWorker = async (cause: () => Promise<unknown>) => {
    const { worker } = link.hello;
    await cause();
    await expect.poll(() => link.hello.worker, PATIENTLY).not.toBe(worker);
    await live.attempt.flush();
  };
  return { hands, live, link, ping, withNewWorker, ...client };
}

const pings = (evidence) => evidence.requests().flatMap(({ url }) => url.split('/ping?')[1] ?? []);

// The first mostly waits, and the others take their turns beside it.
test.concurrent('a tab left idle for 90 s is still driven by the same worker, with no gap', async () => {
  const { live, link, page } = await start();
  const { worker } = link.hello;
  await page.evaluate('window.mark = 7');
  await sleep(90_000);
  expect(await page.evaluate('mark')).toBe(7);
  expect(link.hello.worker).toBe(worker);
  expect((await live.finish()).evidence.all('gap')).toEqual([]);
}, 300_000);

test.concurrent('a socket that drops again and again loses no event, command or reply, and repeats none', async () => {
  const { live, link, ping } = await start();
  const names = Array.from({ length: 40 }, (_, index) => `n${index}`);
  for (const [index, name] of names.entries()) {
    const answer = ping(name);
    if (index % 4 === 0) setTimeout(() => link.disconnect(), index / 2);
    expect(await answer).toBe('pong');
  }
  const { evidence, verdict } = await live.finish();
  expect(pings(evidence)).toEqual(names);
  expect(site.log.filter(({ url }) => url.includes('?n'))).toHaveLength(names.length);
  expect([verdict.outcome, evidence.all('gap')]).toEqual(['passed', []]);
});

test.concurrent("a stopped worker and a reloaded extension each leave a gap, and the product's connection carries on", async () => {
  const { hands, live, page, ping, withNewWorker } = await start({
    checks: [{ request: { url: '*/ping?reloaded' } }],
  });
  await live.post('/device', { device: 'phone' });
  await page.fill('#password', 'learned-before-the-stop');
  await ping('first');
  await live.attempt.flush();

  await withNewWorker(hands.stopWorker);
  expect(await ping('stopped')).toBe('pong');
  await ping('learned-before-the-stop');
  await live.attempt.flush();

  await withNewWorker(() => hands.inWorker('void setTimeout(() => chrome.runtime.reload(), 100)'));
  await page.waitForFunction('innerWidth === 412');
  expect(await ping('reloaded')).toBe('pong');
  await page.goto(`${site.origin}/menu`);
  expect(await page.textContent('h1')).toBe('Menu');

  const { evidence, verdict } = await live.finish();
  expect(verdict.outcome).toBe('passed');
  expect(pings(evidence)).toEqual(['first', 'stopped', expect.stringMatching(/redacted/i), 'reloaded']);
  expect(evidence.gaps('network').map(({ cause }) => cause)).toEqual(
    Array(2).fill("the extension's worker was stopped"),
  );
  expect(new Set(evidence.all('tab').map(({ life }) => life)).size).toBe(1);
});

test.concurrent('a failing outbox loses nothing and is logged, and a gap covers the backlog of a stopped worker', async () => {
  const { hands, live, page, ping, withNewWorker } = await start();
  const lines = [];
  setDiagnosticSink((doing, error) => lines.push(`${doing}: ${error}`));
  await hands.inWorker(`void (IDBObjectStore.prototype.add = () => {
    throw new DOMException('Full on purpose.', 'QuotaExceededError');
  })`);
  await ping('no-room');
  await live.attempt.flush();

  // From here each batch leaves 5 s late, and the rest of the link keeps up.
  await hands.inWorker(`{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      if (text.startsWith('{"type":"batch"')) setTimeout(() => send.call(this, text), 5000);
      else send.call(this, text);
    };
  }`);
  const times = [];
  for (const end = Date.now() + 9000; Date.now() < end; await sleep(250)) {
    await ping(`late${times.length}`);
    times.push(await page.evaluate('Date.now()'));
  }
  expect(lines).toContain(
    'in the extension, writing a batch to the outbox: QuotaExceededError: Full on purpose.',
  );
  await withNewWorker(hands.stopWorker);

  const { evidence } = await live.finish();
  const [gap, ...others] = evidence.all('gap');
  const lost = times.filter((_, index) => !pings(evidence).includes(`late${index}`));
  expect([pings(evidence)[0], gap.kind, others]).toEqual(['no-room', 'worker_stopped', []]);
  expect(lost.length).toBeGreaterThan(0);
  expect(lost.filter((at) => at < gap.at || at > gap.at + gap.duration_ms)).toEqual([]);
});

test.concurrent('a gap covers a backlog of which nothing had arrived, and no more than that', async () => {
  const { hands, live, page, ping, withNewWorker } = await start({
    checks: [{ never: { url: '*/ping?lost' } }, { reply: 'done' }],
  });
  await sleep(5000);
  await ping('kept');
  await live.attempt.flush();
  await sleep(2000);
  // From here no batch is stored or sent, and the rest of the link keeps up.
  await hands.inWorker(`{
    IDBObjectStore.prototype.add = () => { throw new DOMException('Full on purpose.', 'QuotaExceededError'); };
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      if (!text.startsWith('{"type":"batch"')) send.call(this, text);
    };
  }`);
  const lostAt = Date.now();
  await ping('lost');
  await sleep(6000);
  await page.evaluate('1');
  await withNewWorker(hands.stopWorker);

  const { evidence, verdict } = await live.finish();
  const [gap] = evidence.gaps('network');
  expect([pings(evidence), verdict.outcome]).toEqual([['kept'], 'unknown']);
  expect(gap.at).toBeLessThanOrEqual(lostAt);
  expect(gap.at).toBeGreaterThan(evidence.requests()[0].at);
});

test.concurrent("another extension's frame, there before the attach or on focus, and a PDF force the debugger off only for a time", async () => {
  const manager = scratchDir({
    'manifest.json': {
      manifest_version: 3,
      name: 'Password manager',
      version: '1',
      content_scripts: [{ matches: ['http://localhost/*'], js: ['menu.js'] }],
      web_accessible_resources: [{ resources: ['menu.html'], matches: ['<all_urls>'] }],
    },
    'menu.html': 'Fill a password',
    'menu.js': `const show = () => {
      const menu = Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') });
      document.body.append(menu);
      fetch('/ping?shown');
      setTimeout(() => { document.body.dataset.menu = menu.isConnected ? 'kept' : 'removed'; menu.remove(); }, 3000);
    };
    addEventListener('focusin', show, { once: true });
    if (location.pathname === '/menu') show();`,
  });
  const { hands, live, page, context, ping } = await start({}, ['--enable-unsafe-extension-debugging']);
  await hands.inBrowser((browser) => browser.send('Extensions.loadUnpacked', { path: manager }));
  await live.post('/device', { device: 'phone' });
  const state = (tab) => tab.evaluate('[document.body.dataset.menu, innerWidth]').catch(String);

  await page.reload();
  // The page stays busy, so both are under way when the debugger is forced off. Only the read may be sent again.
  const session = await context.newCDPSession(page);
  const expression = 'password.focus(); for (const end = Date.now() + 1500; Date.now() < end; );';
  const script = session.send('Runtime.evaluate', { expression }).catch(String);
  expect((await session.send('Page.getFrameTree')).frameTree.frame.url).toBe(`${site.origin}/`);
  expect(await script).toContain('Detached');
  await expect.poll(() => state(page), PATIENTLY).toEqual(['kept', 412]);

  const [popup] = await Promise.all([
    context.waitForEvent('page', { timeout: 60_000 }),
    page.evaluate('void open("/menu", "", "noopener")'),
  ]);
  await expect.poll(() => state(popup), PATIENTLY).toEqual(['kept', 412]);

  await popup.goto(`${site.origin}/paper.pdf`).catch(() => {});
  await expect
    .poll(() => popup.evaluate('document.contentType').catch(String), PATIENTLY)
    .toBe('application/pdf');
  expect(await ping('after')).toBe('pong');

  const { evidence, verdict } = await live.finish();
  expect(verdict.outcome).toBe('passed');
  expect(pings(evidence)).toEqual(['shown', 'shown', 'after']);
  expect(evidence.all('gap').map(({ cause }) => cause)).toContainEqual(
    expect.stringContaining('forced the debugger off'),
  );
});

test.concurrent("a second debugger and a discarded stranger change nothing; discarding the attempt's tab is unknown", async () => {
  const { hands, live, page, ping } = await start();
  const own = `(await chrome.tabs.query({ url: '${site.origin}/' }))[0].id`;
  await hands.inBrowser(async (devtools) => {
    const { targetInfos } = await devtools.send('Target.getTargets');
    const { targetId } = targetInfos.find(({ url }) => url === page.url());
    const { sessionId } = await devtools.send('Target.attachToTarget', { targetId, flatten: true });
    await devtools.send('Network.enable', {}, sessionId);
    expect(await ping('beside-devtools')).toBe('pong');
  });
  await hands.inWorker(`(async () => {
    const { id } = await chrome.tabs.create({ url: '${site.otherOrigin}/menu', active: false });
    while ((await chrome.tabs.get(id)).status !== 'complete') await new Promise((done) => setTimeout(done, 50));
    await chrome.tabs.discard(id);
  })()`);
  expect(await ping('after-a-stranger')).toBe('pong');

  await hands.inWorker(`(async () => void (await chrome.tabs.discard(${own})))()`);
  const { verdict, evidence } = await live.ended();
  expect(verdict).toMatchObject({ outcome: 'unknown', reason: "The browser discarded the attempt's tab." });
  expect(JSON.stringify(evidence.events)).not.toContain(site.otherOrigin);
});

test.concurrent('a tab that someone else closes is unknown', async () => {
  const { hands, live } = await start();
  await hands.inWorker(
    `chrome.tabs.query({ url: '${site.origin}/' }).then(([{ id }]) => chrome.tabs.remove(id))`,
  );
  expect((await live.ended()).verdict).toMatchObject({
    outcome: 'unknown',
    reason: expect.stringMatching(/not by the product/),
  });
});

test.concurrent('a product escapes no failure by closing its tab or by hanging its page', async () => {
  const { live, page, context } = await start({ checks: [{ page_text: 'Saved' }] });
  const other = await context.newPage();
  await other.goto(`${site.origin}/menu`);
  await page.close();
  await other.evaluate('void setTimeout(() => { for (;;); })');
  const { verdict } = await live.finish();
  expect(verdict.outcome, verdict.reason).toBe('failed');
});

test.concurrent('a product escapes no failure by leaving its tab on the way to a page that never comes', async () => {
  const { live, page } = await start({ checks: [{ page_text: 'Saved' }] });
  await page.evaluate('void setTimeout(() => location.assign("/never"))');
  await expect.poll(() => site.log.at(-1).url, PATIENTLY).toContain('/never');
  const { verdict, evidence } = await live.finish();
  expect([verdict.outcome, evidence.all('gap')]).toEqual(['failed', []]);
});

test.concurrent('a browser that dies is unknown, and what it had sent is kept', async () => {
  const { hands, live, ping } = await start();
  await ping('before-death');
  await live.attempt.flush();
  const { processInfo } = await hands.inBrowser((browser) => browser.send('SystemInfo.getProcessInfo'));
  process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  const { verdict, evidence, damage } = await live.ended();
  expect(verdict).toMatchObject({ outcome: 'unknown', reason: expect.stringMatching(/The browser died/) });
  expect([pings(evidence), damage]).toEqual([['before-death'], undefined]);
});

test('a jump of the system clock neither ends an attempt nor counts as time', async () => {
  const live = await startAttempt({ start_url: site.origin, timeout: '10m' }, { browser: 'none' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  try {
    await sleep(1500);
    const { verdict, evidence } = await live.finish();
    expect([verdict.outcome, evidence.all('gap')]).toEqual(['passed', []]);
    expect(verdict.duration_ms).toBeLessThan(600_000);
  } finally {
    vi.useRealTimers();
  }
});
