import { logged } from '../../shared/diagnostics.ts';
import type { BrowserEvent } from '../../shared/evidence/event.ts';
import { gapSince } from '../../shared/evidence/kinds/gap.ts';
import { fitsSocket, MAX_MESSAGE_BYTES } from '../../shared/protocol/messages.ts';
import { BatchStore } from './batch-store.ts';

const MEGA = 1024 * 1024;
const LIMITS = {
  /** How long events gather before they become a batch. */
  batchMs: 50,
  /** How long a batch that is on its way may stay off the disk. Nearly all are acknowledged sooner. */
  unwrittenMs: 250,
  batchChars: 4 * MEGA,
  messageBytes: MAX_MESSAGE_BYTES,
  /** How much may be sent and not yet acknowledged: a slow daemon leaves the rest on disk. */
  windowChars: 8 * MEGA,
  /** Past either of these, events are dropped and a gap says so. */
  storedChars: 1024 * MEGA,
  memoryChars: 256 * MEGA,
};

/** A batch is written at once if its number is this far past the last written, so the disk knows how far they got. */
const NUMBERS_PER_WRITE = 1000;

interface QueuedBatch {
  attempt: string;
  chars: number;
  /** The time of its earliest event. */
  since: number;
  /** Its JSON, until that is on disk. */
  events?: string;
}

/**
 * Evidence on its way to the daemon. A batch is kept until it is acknowledged: on disk if that takes a while, or in
 * memory where the disk fails. One that can't be delivered makes way for a gap. Numbers only rise and batches go in order,
 * so the daemon knows a repeat by its number.
 */
export class Outbox {
  readonly #disk: BatchStore;
  readonly #limits: typeof LIMITS;
  readonly #gathering = new Map<string, { events: string[]; chars: number; since: number }>();
  readonly #queued = new Map<number, QueuedBatch>();
  readonly #sent = new Set<number>();
  readonly #unwritten = new Set<number>();
  readonly #lost = new Map<string, { since: number; cause: string }>();
  readonly #waiters = new Set<() => void>();
  #chars = 0;
  #memoryChars = 0;
  #lastNumber = 0;
  #lastWritten = 0;
  /** The latest gap that stands for a batch. */
  #lastStandIn = 0;
  #isOneAtATime = false;
  #send: ((message: string) => void) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #writeTimer: ReturnType<typeof setTimeout> | undefined;
  #writing: Promise<unknown> = Promise.resolve();
  #sending: Promise<void> = Promise.resolve();

  static async open(name = 'outbox', limits: Partial<typeof LIMITS> = {}): Promise<Outbox> {
    const outbox = new Outbox(new BatchStore(name), { ...LIMITS, ...limits });
    await outbox.#load().catch(logged('opening the outbox'));
    return outbox;
  }

  private constructor(disk: BatchStore, limits: typeof LIMITS) {
    this.#disk = disk;
    this.#limits = limits;
  }

  add(attempt: string, event: BrowserEvent): void {
    const text = JSON.stringify(event);
    const { storedChars, memoryChars, messageBytes, batchChars, batchMs } = this.#limits;
    if (!fitsSocket(text, messageBytes)) this.#noteLoss(attempt, event.at, 'an event was too large to send');
    else if (this.#chars + text.length > storedChars || this.#memoryChars + text.length > memoryChars)
      this.#noteLoss(attempt, event.at, "the extension's outbox was full");
    else {
      const chars = (this.#gathering.get(attempt)?.chars ?? 0) + text.length;
      if (chars > Math.min(batchChars, messageBytes / 4)) this.#makeBatches();
      this.#gather(attempt, text, event.at);
    }
    this.#timer ??= setTimeout(() => this.#makeBatches(), batchMs);
  }

  /** Makes batches of all that was added or lost. Resolves once the disk has taken or refused them. */
  async store(): Promise<void> {
    this.#makeBatches();
    this.#write();
    await this.#writing;
  }

  /** Resolves once all that was added so far is acknowledged, or a gap in its place is. */
  async drain(): Promise<void> {
    this.#makeBatches();
    const last = this.#lastNumber;
    const oldest = (): number => this.#queued.keys().next().value ?? Number.POSITIVE_INFINITY;
    while (oldest() <= Math.max(last, this.#lastStandIn))
      await new Promise<void>((resolve) => this.#waiters.add(resolve));
  }

  /** The time of the earliest event that is not acknowledged. */
  get waitingSince(): number {
    const waiting = [...this.#gathering.values(), ...this.#queued.values(), ...this.#lost.values()];
    return waiting.reduce((earliest, { since }) => Math.min(earliest, since), Date.now());
  }

  /** Sends through a new socket, from the oldest batch that is not acknowledged; or pauses. */
  connect(send: ((message: string) => void) | undefined): void {
    this.#send = send;
    this.#sent.clear();
    this.#write();
    this.#pump();
  }

  acknowledge(number: number): void {
    const batch = this.#queued.get(number);
    if (!batch) return;
    this.#chars -= batch.chars;
    this.#dropFromMemory(batch);
    this.#queued.delete(number);
    this.#sent.delete(number);
    if (this.#queued.size === 0) this.#isOneAtATime = false;
    // If this fails, the batch is sent again after a restart and the daemon knows it as a repeat.
    if (!this.#unwritten.delete(number))
      this.#disk.delete(number).catch(logged('deleting a batch from the outbox'));
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
    this.#pump();
  }

  /** The daemon closed the socket over a message, and does not say which. Sending them singly finds it. */
  onRefusal(): void {
    const [suspect] = this.#sent;
    this.connect(undefined);
    if (this.#isOneAtATime && suspect !== undefined) this.#giveUp(suspect, 'the daemon refused a batch');
    else this.#isOneAtATime = true;
  }

  async #load(): Promise<void> {
    const stored = await this.#disk.list(({ attempt, events }): QueuedBatch => {
      // Far quicker than parsing, and it reads a damaged row too. A quote inside a string is escaped.
      let since = Date.now();
      for (const [, at] of events.matchAll(/"at":(\d+)/g)) since = Math.min(since, Number(at));
      return { attempt, chars: events.length, since };
    });
    for (const [number, batch] of stored) {
      this.#queued.set(number, batch);
      this.#chars += batch.chars;
      this.#lastNumber = number;
    }
    this.#lastNumber = (await this.#disk.unusedNumber()) + NUMBERS_PER_WRITE;
  }

  #gather(attempt: string, text: string, at: number): void {
    const batch = this.#gathering.get(attempt) ?? { events: [], chars: 0, since: at };
    this.#gathering.set(attempt, batch);
    batch.events.push(text);
    batch.chars += text.length;
    batch.since = Math.min(batch.since, at);
    this.#chars += text.length;
  }

  #makeBatches(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [attempt, { events, chars, since }] of this.#gathering) {
      this.#chars -= chars;
      this.#enqueue(attempt, since, `[${events.join(',')}]`);
    }
    for (const [attempt, { since, cause }] of this.#lost)
      this.#enqueue(attempt, since, JSON.stringify([gapSince(since, 'events_lost', cause)]));
    this.#gathering.clear();
    this.#lost.clear();
    this.#pump();
    const isWaiting = this.#sent.size < this.#queued.size;
    if (isWaiting || this.#lastNumber >= this.#lastWritten + NUMBERS_PER_WRITE) this.#write();
    else this.#writeTimer ??= setTimeout(() => this.#write(), this.#limits.unwrittenMs);
  }

  #enqueue(attempt: string, since: number, events: string): void {
    // By the clock, so that numbers go on rising after a database that was wiped or never written.
    const number = Math.max(this.#lastNumber + 1, Date.now());
    const batch: QueuedBatch = { attempt, chars: events.length, since, events };
    this.#lastNumber = number;
    this.#queued.set(number, batch);
    this.#chars += batch.chars;
    this.#memoryChars += batch.chars;
    this.#unwritten.add(number);
  }

  #write(): void {
    clearTimeout(this.#writeTimer);
    this.#writeTimer = undefined;
    for (const number of this.#unwritten) {
      const batch = this.#queued.get(number);
      if (batch?.events === undefined) continue;
      this.#lastWritten = number;
      this.#writing = this.#disk
        .add(number, { attempt: batch.attempt, events: batch.events })
        .then(() => this.#dropFromMemory(batch), logged('writing a batch to the outbox'));
    }
    this.#unwritten.clear();
  }

  #dropFromMemory(batch: QueuedBatch): void {
    this.#memoryChars -= batch.events?.length ?? 0;
    batch.events = undefined;
  }

  #noteLoss(attempt: string, at: number, cause: string): void {
    const since = this.#lost.get(attempt)?.since ?? Date.now();
    this.#lost.set(attempt, { since: Math.min(at, since), cause });
  }

  /** The gap gets a new number, because the daemon may have taken later batches already. */
  #giveUp(number: number, cause: string): void {
    const batch = this.#queued.get(number);
    if (!batch) return;
    this.#noteLoss(batch.attempt, batch.since, cause);
    void this.store();
    this.#lastStandIn = this.#lastNumber;
    this.acknowledge(number);
  }

  #pump(): void {
    const send = this.#send;
    if (!send) return;
    let inFlight = 0;
    for (const [number, batch] of this.#queued) {
      if (inFlight >= (this.#isOneAtATime ? 1 : this.#limits.windowChars)) return;
      inFlight += batch.chars;
      if (this.#sent.has(number)) continue;
      this.#sent.add(number);
      this.#sending = this.#sending
        .then(() => this.#deliver(number, batch, send))
        .catch(logged('sending a batch'));
    }
  }

  async #deliver(number: number, batch: QueuedBatch, send: (message: string) => void): Promise<void> {
    if (this.#send !== send) return;
    const events =
      batch.events ?? (await this.#disk.get(number).catch(logged('reading a batch from the outbox')))?.events;
    if (this.#send !== send) return;
    const message = `{"type":"batch","attempt":${JSON.stringify(batch.attempt)},"number":${number},"events":${events}}`;
    if (events === undefined) this.#giveUp(number, "the extension's outbox could not be read");
    else if (fitsSocket(message, this.#limits.messageBytes)) send(message);
    else this.#giveUp(number, 'a batch was too large to send');
  }
}
