import 'fake-indexeddb/auto';
import { EventEmitter } from 'node:events';
import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ExtensionTabs } from '../../../daemon/browser/extension/extension-tabs.ts';
import { ExtensionLink } from '../../../daemon/browser/extension/link.ts';
import { BatchStore } from '../../../extension/link/batch-store.ts';
import { Outbox } from '../../../extension/link/outbox.ts';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.ts';

const ATTEMPTS = ['a', 'b'];
const NEVER = 2 ** 30;
let databases = 0;

const event = (url: string) => ({ type: 'navigation', at: 1, tab: 't', url });
const turns = async (count: number) => {
  for (let done = 0; done < count; done++) await turn();
};

/** The real outbox and the real daemon's side, joined by a wire that a test can cut, and a disk that it can slow. */
async function makeWorld(limits = {}) {
  const name = `outbox-${++databases}`;
  const link = new ExtensionLink();
  const disk = { a: [], b: [] };
  const syncs = [];
  for (const id of ATTEMPTS) {
    const onEvents = (events) =>
      new Promise((resolve) => syncs.push(() => resolve(disk[id].push(...events))));
    link.attempts.set(id, new ExtensionTabs(link, id, {}, { onEvents }));
  }
  const world = {
    disk,
    written: async () => (await new BatchStore(name).list(() => true)).size,
    outbox: await Outbox.open(name, { batchMs: NEVER, ...limits }),
    up: [],
    down: [],
    socket: undefined,
    connect() {
      world.drop();
      const [up, down] = [world.up, world.down];
      const socket = Object.assign(new EventEmitter(), {
        send: (text) => down.push(JSON.parse(text)),
        terminate() {},
      });
      const browser = { version: '', user_agent: '', has_debugger: true };
      link.accept(socket);
      socket.emit(
        'message',
        JSON.stringify({ type: 'hello', protocol: PROTOCOL_VERSION, worker: 'w', life: 'l', browser }),
      );
      world.socket = socket;
      world.outbox.connect((text) => up.push(text));
    },
    drop() {
      world.socket?.emit('close');
      world.outbox.connect(undefined);
      Object.assign(world, { socket: undefined, up: [], down: [] });
    },
    async restart() {
      world.drop();
      world.outbox = await Outbox.open(name, { batchMs: NEVER, ...limits });
    },
    deliver: () => world.up[0] && world.socket.emit('message', world.up.shift()),
    repeat: () => world.up[0] && world.socket.emit('message', world.up[0]),
    sync: () => syncs.shift()?.(),
    acknowledge() {
      const message = world.down.shift();
      if (message?.type === 'ack') world.outbox.acknowledge(message.number);
    },
    async settle() {
      world.connect();
      let isDrained = false;
      void world.outbox.drain().then(() => {
        isDrained = true;
      });
      while (!isDrained)
        for (const step of [world.deliver, world.sync, world.acknowledge, turn]) await step();
      world.drop();
    },
  };
  return world;
}

test('whatever is dropped, repeated or restarted, each stored event reaches the disk once, in order', async () => {
  const steps = [
    'a',
    'a',
    'b',
    'store',
    'store',
    'connect',
    'drop',
    'restart',
    'deliver',
    'deliver',
    'repeat',
    'sync',
    'acknowledge',
  ];
  const script = fc.array(fc.constantFrom(...steps), { minLength: 20, maxLength: 80 });
  await fc.assert(
    fc.asyncProperty(script, fc.constantFrom(1, 200, NEVER), async (chosen, windowChars) => {
      const world = await makeWorld({ windowChars });
      const stored = { a: [], b: [] };
      let unstored = [];
      world.connect();
      for (const [index, step] of [...chosen, 'store'].entries()) {
        if (ATTEMPTS.includes(step)) {
          world.outbox.add(step, event(`${index}`));
          unstored.push([step, event(`${index}`)]);
        } else if (step === 'store') {
          await world.outbox.store();
          for (const [id, added] of unstored.splice(0)) stored[id].push(added);
        } else {
          if (step === 'restart') unstored = [];
          await world[step]();
        }
        await turns(4);
      }
      await world.settle();
      expect(world.disk).toEqual(stored);
    }),
    { seed: 20_261, numRuns: 150 },
  );
});

test('a batch is acknowledged only once it is on disk, and a slow daemon holds the rest back', async () => {
  const world = await makeWorld({ windowChars: 1 });
  world.connect();
  for (const url of ['1', '2', '3']) {
    world.outbox.add('a', event(url));
    await world.outbox.store();
  }
  await turns(20);
  expect(world.up).toHaveLength(1);
  world.deliver();
  await turns(20);
  expect(world.down.map(({ type }) => type)).toEqual(['welcome']);
  world.sync();
  await turns(2);
  expect(world.down.map(({ type }) => type)).toEqual(['welcome', 'ack']);
  world.drop();
});

test.each([
  ['is not acknowledged soon', { unwrittenMs: 20 }, () => {}],
  ['has no room to be sent', { windowChars: 1 }, () => {}],
  ['loses its socket', {}, (world) => world.drop()],
])('a batch that %s goes to the disk, and outlives the worker', async (_, limits, fault) => {
  const world = await makeWorld({ batchMs: 1, unwrittenMs: NEVER, ...limits });
  world.connect();
  world.outbox.add('a', event('1'));
  await world.outbox.store();
  world.outbox.add('a', event('2'));
  void world.outbox.drain();
  fault(world);
  await vi.waitUntil(async () => (await world.written()) === 2, { timeout: 8000 });
  await world.restart();
  await world.settle();
  expect(world.disk.a).toEqual([event('1'), event('2')]);
});

test('a full outbox drops events, and a gap says so', async () => {
  const world = await makeWorld({ storedChars: 120 });
  for (const url of ['1', '2', '3', '4']) world.outbox.add('a', event(url));
  await world.settle();
  expect(world.disk.a).toMatchObject([
    { url: '1' },
    { url: '2' },
    { type: 'gap', at: 1, cause: "the extension's outbox was full" },
  ]);
});
