import { deleteDB } from 'idb';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { setDiagnosticSink } from '../../../shared/diagnostics.ts';
import { SOCKET_BYTES, startLinkedDaemon, startLinkedWorker, visit } from '../../support/linked-outbox.ts';

const WAIT = { timeout: 8000 };

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  setDiagnosticSink(undefined);
});

async function start(options = {}) {
  const daemon = await startLinkedDaemon();
  return { daemon, disk: daemon.disk, worker: await startLinkedWorker(daemon.port, options) };
}

const urls = (disk) => disk.flatMap(({ url }) => url ?? []);
const gaps = (disk) => disk.filter(({ type }) => type === 'gap');
const pass = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
const breakStore = (method, name) =>
  vi.spyOn(IDBObjectStore.prototype, method).mockImplementation(() => {
    throw new DOMException('Broken on purpose.', name);
  });

function expectGapOver(disk, { at }, kind = 'events_lost') {
  const over = gaps(disk).filter((gap) => gap.at <= at && at <= gap.at + gap.duration_ms);
  expect(over[0]).toMatchObject({ kind, sources: ['network', 'page', 'screen'], by: 'tabwitness' });
}

describe('a message that the daemon refuses', () => {
  test.each([
    ['a field of the wrong type', { url: 7 }],
    ['a kind that no browser may report', { type: 'reply', body: {} }],
    ['no time', { at: Number.NaN }],
  ])('an event with %s becomes a gap, and its neighbours arrive', async (_, fault) => {
    const { disk, worker } = await start();
    const lost = visit('lost');
    pass(1000);
    await worker.batch(visit('1'), { ...lost, ...fault }, visit('2'));
    await worker.batch(visit('3'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1', '2', '3']);
    expect(disk).toHaveLength(4);
    expectGapOver(disk, lost);
  });

  test("an event past the socket's limit in bytes becomes a gap, and its neighbours arrive", async () => {
    const { disk, worker } = await start();
    const lost = visit('語'.repeat(SOCKET_BYTES / 2), Date.now() - 500);
    await worker.batch(visit('1'), lost, visit('2'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1', '2']);
    expectGapOver(disk, lost);
  });

  test('events that fit the socket only one at a time all arrive', async () => {
    const { disk, worker } = await start();
    const long = ['x', 'y'].map((letter) => letter.repeat(SOCKET_BYTES * 0.6));
    await worker.batch(...long.map((url) => visit(url)));
    await worker.deliver();
    expect([urls(disk), gaps(disk)]).toEqual([long, []]);
  });

  test.each([
    ['fails the schema', { type: 'tab_closed' }],
    ['is too large', { type: 'cdp_event', tab: 't', method: 'x'.repeat(SOCKET_BYTES), params: {} }],
  ])('a notice that %s stops no evidence', async (_, notice) => {
    const { disk, worker } = await start();
    worker.link.notify('a', notice);
    await worker.batch(visit('1'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1']);
  });

  test('a reply that is too large fails its command, and stops no evidence', async () => {
    const { daemon, disk, worker } = await start({ onCommand: async () => 'x'.repeat(SOCKET_BYTES) });
    await worker.link.connect();
    const failure = daemon.link.call('a', 'flush', {}).catch(String);
    await expect.poll(() => Promise.race([failure, 'no reply']), WAIT).toContain('too large');
    await worker.batch(visit('1'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1']);
  });

  test('a batch that the attempt fails to take becomes a gap', async () => {
    const { daemon, disk, worker } = await start();
    vi.spyOn(daemon.listener, 'onEvents').mockImplementationOnce(() => {
      throw new Error('Broken on purpose.');
    });
    const lost = visit('lost');
    await worker.batch(lost);
    await worker.batch(visit('1'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1']);
    expectGapOver(disk, lost);
  });
});

describe('a database that fails', () => {
  test('a full quota loses nothing', async () => {
    const { disk, worker } = await start();
    await worker.batch(visit('1'));
    breakStore('add', 'QuotaExceededError');
    await worker.batch(visit('2'));
    await worker.deliver();
    expect([urls(disk), gaps(disk)]).toEqual([['1', '2'], []]);
  });

  test('with a full quota and no room in memory, a gap covers what is dropped', async () => {
    const { disk, worker } = await start({ limits: { memoryChars: 500 } });
    breakStore('add', 'QuotaExceededError');
    const lost = visit('x'.repeat(500));
    await worker.batch(visit('1'), lost);
    await worker.deliver();
    await worker.batch(visit('2'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1', '2']);
    expectGapOver(disk, lost);
  });

  test('a write that never ends stops nothing', async () => {
    const { disk, worker } = await start();
    vi.spyOn(IDBObjectStore.prototype, 'add').mockImplementation(() => new IDBRequest());
    worker.outbox.add('a', visit('1'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1']);
  });

  test('a batch that cannot be read becomes a gap', async () => {
    const { disk, worker } = await start();
    const lost = visit('lost', Date.now() - 500);
    await worker.batch(lost);
    breakStore('get', 'UnknownError');
    await worker.deliver();
    expectGapOver(disk, lost);
    await worker.batch(visit('1'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1']);
  });

  test('a failed delete is logged, and the next worker repeats no event', async () => {
    const { daemon, disk, worker } = await start();
    const log = vi.fn();
    setDiagnosticSink(log);
    await worker.batch(visit('1'));
    const broken = breakStore('delete', 'UnknownError');
    await worker.deliver();
    await expect.poll(() => log.mock.calls.join(), WAIT).toContain('deleting');
    broken.mockRestore();
    await worker.stop();
    await (await startLinkedWorker(daemon.port, { name: worker.name })).deliver();
    expect(urls(disk)).toEqual(['1']);
  });

  test('a database that was closed is opened again', async () => {
    const used = vi.spyOn(IDBDatabase.prototype, 'transaction');
    const { disk, worker } = await start();
    await worker.batch(visit('1'));
    used.mock.contexts[0].close();
    await worker.batch(visit('2'));
    await worker.deliver();
    expect([urls(disk), gaps(disk)]).toEqual([['1', '2'], []]);
  });

  test('a database that was wiped leaves a gap, and later batches do not pass for repeats', async () => {
    const used = vi.spyOn(IDBDatabase.prototype, 'transaction');
    const { daemon, disk, worker } = await start();
    const wipe = () => {
      for (const db of used.mock.contexts) db.close();
      return deleteDB(worker.name);
    };
    const lost = visit('lost');
    await worker.batch(lost);
    await wipe();
    await worker.batch(visit('1'));
    await worker.deliver();
    expectGapOver(disk, lost);
    await worker.stop();
    await wipe();
    pass(1000);
    const next = await startLinkedWorker(daemon.port, { name: worker.name });
    await next.batch(visit('2'));
    await next.deliver();
    expect(urls(disk)).toEqual(['1', '2']);
  });

  test('a database that does not open stops nothing', async () => {
    vi.spyOn(indexedDB, 'open').mockImplementation(() => {
      throw new DOMException('Broken on purpose.', 'UnknownError');
    });
    const { disk, worker } = await start();
    await worker.batch(visit('1'));
    await worker.deliver();
    expect(urls(disk)).toEqual(['1']);
  });
});

describe('a worker that is stopped', () => {
  const restart = async ({ daemon, worker }) => {
    await worker.stop();
    const next = await startLinkedWorker(daemon.port, { name: worker.name });
    await next.deliver();
    await expect.poll(() => gaps(daemon.disk).map(({ kind }) => kind), WAIT).toContain('worker_stopped');
    return next;
  };

  test('with a backlog, the gap covers the events that it had not sent', async () => {
    const world = await start();
    pass(60_000);
    const [sent, unsent] = [visit('sent', Date.now() - 20_000), visit('unsent', Date.now() - 19_000)];
    await world.worker.batch(sent);
    await world.worker.deliver();
    await restart(world);
    expectGapOver(world.disk, unsent, 'worker_stopped');
  });

  test.each([
    ['its recorder', (worker, { at }) => worker.link.reportProgress(at)],
    [
      'its outbox',
      (worker, event) => {
        worker.outbox.add('a', event);
        worker.link.reportProgress(Date.now());
      },
    ],
  ])(
    'with events in %s of which the daemon had no sign, the gap starts just before them',
    async (_, report) => {
      const world = await start({ hello: { reports_progress: true }, limits: { batchMs: 600_000 } });
      await world.worker.deliver();
      await expect.poll(() => world.worker.link.state.name, WAIT).toBe('connected');
      pass(60_000);
      const unsent = visit('unsent', Date.now() - 20_000);
      report(world.worker, unsent);
      const heard = vi.spyOn(world.daemon.listener, 'onNotice');
      world.worker.link.notify('a', { type: 'tab_reattached', tab: 't' });
      await expect.poll(() => heard, WAIT).toHaveBeenCalled();
      await restart(world);
      expect(world.disk).toMatchObject([{ kind: 'worker_stopped', at: unsent.at - 2000 }]);
    },
  );

  test('long after a backlog, the gap is short', async () => {
    const world = await start();
    pass(60_000);
    await world.worker.batch(visit('late', Date.now() - 20_000));
    await world.worker.deliver();
    pass(60_000);
    const idleUntil = Date.now();
    const heard = vi.spyOn(world.daemon.listener, 'onNotice');
    world.worker.link.notify('a', { type: 'tab_reattached', tab: 't' });
    await expect.poll(() => heard, WAIT).toHaveBeenCalled();
    await restart(world);
    expect(gaps(world.disk)[0].at).toBeGreaterThanOrEqual(idleUntil - 3000);
  });

  test('with a full outbox, it has stored the gap for what it dropped', async () => {
    const world = await start({ limits: { storedChars: 10 } });
    const lost = visit('lost');
    await world.worker.batch(lost);
    await (await startLinkedWorker(world.daemon.port, { name: world.worker.name })).deliver();
    expectGapOver(world.disk, lost);
  });

  test("while the clock is set back, the next one's batches do not pass for repeats", async () => {
    const world = await start();
    await world.worker.batch(visit('1'));
    await world.worker.deliver();
    pass(-3_600_000);
    const next = await restart(world);
    await next.batch(visit('2'));
    await next.deliver();
    expect(urls(world.disk)).toEqual(['1', '2']);
  });

  test('while the clock is set back, they do not pass for repeats of batches that were never written', async () => {
    const world = await start({ limits: { unwrittenMs: 2 ** 30 } });
    await world.worker.deliver();
    const add = vi.spyOn(IDBObjectStore.prototype, 'add');
    vi.useFakeTimers({ toFake: ['Date'] });
    for (const url of ['1', '2', '3']) {
      world.worker.outbox.add('a', visit(url));
      await world.worker.deliver();
      vi.setSystemTime(Date.now() + 400);
    }
    expect(add).toHaveBeenCalledTimes(1);
    vi.setSystemTime(Date.now() - 3_600_000);
    const next = await restart(world);
    await next.batch(visit('4'));
    await next.deliver();
    expect(urls(world.disk)).toEqual(['1', '2', '3', '4']);
  });
});

test('the link tries again when the address cannot be read', async () => {
  const { disk, port } = await startLinkedDaemon();
  const findAddress = vi
    .fn(async () => ({ port, token: '' }))
    .mockRejectedValueOnce(new Error('No storage.'));
  const worker = await startLinkedWorker(port, { findAddress });
  await worker.batch(visit('1'));
  await worker.deliver();
  findAddress.mockResolvedValue({ name: 'unpaired' });
  expect(urls(disk)).toEqual(['1']);
});

test("the extension's failures reach the daemon's log, up to a limit, and a long one is not cut", async () => {
  const { worker } = await start();
  const lines = [];
  setDiagnosticSink((doing, error) => lines.push(`${doing}: ${error}`));
  worker.link.log('reading', new Error('secret '.repeat(1000)));
  for (let count = 0; count < 500; count++) worker.link.log('closing a tab', new TypeError('No tab.'));
  await worker.batch(visit('1'));
  await worker.deliver();
  expect(lines[0]).toMatch(/^in the extension, reading: A message of \d+ characters\.$/);
  expect(lines.slice(1)).toEqual(Array(99).fill('in the extension, closing a tab: TypeError: No tab.'));
});
