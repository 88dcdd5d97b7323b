import { hexToBytes } from '@noble/hashes/utils.js';
import type { Direction, Header, Keep } from '../../evidence/terms.ts';
import type { Span } from '../../text/span.ts';
import { decodeUtf8, fromByteString, toByteString } from '../bytes.ts';
import { Kept } from './kept.ts';
import { KnownSecrets } from './known-secrets.ts';
import { type Named, namedIn, namedInHeader, namedInUrl } from './named/find-named.ts';
import { Readings } from './named/readings.ts';
import type { Scan } from './named/scan.ts';
import { Needed } from './needed.ts';
import { Pieces } from './pieces.ts';
import type { Place } from './place.ts';
import { FILLED_PLACEHOLDER, FILLER, PLACEHOLDER, placeholderFor } from './placeholder.ts';
import { replaceSpans } from './replace-spans.ts';
import { secrecyOf } from './secret-names.ts';
import { joinOverlaps, type TextSpan, without } from './span.ts';
import { findInLayers } from './unescape.ts';
import { findShapes, isPlainWord, isWordy, looksRandom } from './value-shapes.ts';

type RedactorOptions = {
  /** In hex. Placeholders are hashes under this key. */
  key: string;
  secrets: string[];
  keep: Keep;
  /** Told of each secret that was not known before. It must stay in memory. */
  onLearn?(secret: string): void;
};

const MOST_CACHED_PLACEHOLDERS = 2000;
/** A response up to this long may be no more than an echo of what was just typed. */
const LONGEST_ECHO = 1024;
/** A longer value is no token that travels. It is replaced only where its name shows it. */
const LONGEST_LEARNT = 32 * 1024;
/** The most that is looked at to each side of an escape for what is not yet known: a piece, or a token's start. */
const LONGEST_PIECE = 200;

/** No text has these control characters, and nearly every binary format does. */
const NOT_TEXT = /[^\t-\r -\uffff]/;

const SENT = new Set<Place['in']>(['sent', 'url', 'header']);

/** The headers that say how to read a body. A password such as `json` must not take that away. */
const ABOUT_BODY = /^content-(?:type|length|encoding)$/i;
const ORIGIN = /^(?:about:\w+|(?:blob:)?[a-z]+:\/\/[^/?#@]*(?![^/?#]))/;

/** Replaces secrets with placeholders: those that it was told, and those that their place gives away. */
export class Redactor {
  readonly #key: Uint8Array;
  readonly #kept: Kept | Needed;
  readonly #known = new KnownSecrets();
  readonly #pieces = new Pieces();
  readonly #readings = new Readings<Scan>();
  readonly #placeholders = new Map<string, string>();
  readonly #onLearn: RedactorOptions['onLearn'];

  constructor({ key, secrets, keep, onLearn }: RedactorOptions) {
    this.#key = hexToBytes(key);
    this.#kept = keep.needs ? new Needed(keep.needs) : new Kept(keep);
    for (const secret of secrets) this.learn(secret);
    this.#onLearn = onLearn;
  }

  /** From now on this value is replaced wherever it appears. */
  learn(secret: string): void {
    const trimmed = secret.trim();
    this.#add(trimmed, false);
    this.#pieces.addWhole(trimmed);
    // Numbers are typed in groups and sent without them.
    if (/^\d{3,6}(?:[ -]\d{2,6})+$/.test(trimmed)) this.#add(trimmed.replace(/\D/g, ''), false);
    // A code in a sentence also travels alone.
    for (const word of trimmed.split(/\s+/)) if (looksRandom(word) && !isWordy(word)) this.#add(word, false);
  }

  /** A secret field held this at the time `at`, while it was being typed. */
  learnPiece(piece: string, at: number = Date.now()): void {
    this.#pieces.addTyped(piece, at);
    // The start of a password is often a word, and learning that would take the word out of every page.
    const isTelling = piece.length >= (isPlainWord(piece) && isWordy(piece) ? 8 : 6);
    if (isTelling && !(isPlainWord(piece) && secrecyOf(piece))) this.#add(piece.trim(), false);
  }

  /** Text for people, in which a name is only a word: it gives a value away only if that looks like a token. */
  text(text: string): string {
    return this.redact(text, { in: 'other' });
  }

  url(url: string): string {
    return this.redact(url, { in: 'url' });
  }

  body(text: string, direction: Direction): string {
    return this.redact(text, { in: direction });
  }

  header({ name, value }: Header, at?: number): Header {
    if (ABOUT_BODY.test(name)) return { name, value };
    return { name, value: this.redact(value, { in: 'header', name: name.toLowerCase(), at }) };
  }

  redact(text: string, place: Place): string {
    const named = namedAt(text, place, this.#readings);
    this.#learnFrom(named);
    const isMessage = place.in === 'received' ? text.length <= LONGEST_ECHO : SENT.has(place.in);
    const known = findInLayers(text, (layer) => this.#knownIn(layer, place, isMessage), this.#longest);
    const found = [...named.found, ...(place.in === 'url' ? outsideOrigin(text, known) : known)];
    const redacted = this.#replace(text, found, named.scripts, place);
    if (place.in === 'page') this.notePage(redacted, place.url);
    return redacted;
  }

  /** A whole value that is a secret because of where it stands. No check keeps it. */
  field(value: string): string {
    return value && (value.replace(PLACEHOLDER, '') === '' ? value : this.#placeholder(value));
  }

  /** A file that a product left. One that is text is read for names too. */
  file(bytes: Uint8Array, name: string): Uint8Array {
    const { text, encode } = asText(bytes);
    const redacted = text.includes('\0')
      ? this.#replace(text, this.findKnown(text), [], { in: 'file' })
      : this.redact(text, { in: 'file', type: name });
    return redacted === text ? bytes : encode(redacted);
  }

  /** Learns from a message as soon as it is seen, for the sake of events that are redacted before it. */
  notice(message: { url?: string; headers?: Header[]; body?: string }, direction: Direction): void {
    if (message.url) this.#learnFrom(namedInUrl(message.url));
    for (const header of message.headers ?? []) this.#learnFrom(namedInHeader(header));
    if (message.body) this.#learnFrom(namedIn(message.body, direction, '', this.#readings));
  }

  /** A page showed this redacted text. What a check's pattern picks from it may stay in the reply. */
  notePage(text: string, url: string | undefined): void {
    if (this.#kept instanceof Needed) this.#kept.notePage(text, url);
  }

  /** Where a text holds secrets that are known by now, whatever a check keeps. */
  findKnown(text: string): TextSpan[] {
    return findInLayers(text, (layer) => this.#known.findIn(layer), this.#longest);
  }

  get #longest(): number {
    return Math.max(this.#known.longest, LONGEST_PIECE);
  }

  #knownIn(text: string, { in: place, at }: Place, isMessage: boolean): TextSpan[] {
    const shapes = findShapes(text);
    for (const { value } of shapes) this.#add(value, true);
    return shapes.concat(
      this.#known.findIn(text),
      isMessage || place === 'file' ? this.#pieces.findStarts(text) : [],
      at === undefined
        ? []
        : this.#pieces.findTyped(text, at, { isMessage: isMessage && place !== 'header' }),
    );
  }

  #learnFrom({ found }: Named): void {
    for (const { value, reach } of found) {
      if (value.length > LONGEST_LEARNT) continue;
      if (reach === 'always') this.learn(value);
      else if (reach === 'noticed') {
        // A token also travels without the few marks at its ends.
        const core = /^\W{0,4}([a-z\d]{16,})\W{0,4}$/i.exec(value)?.[1];
        for (const each of [value, core ?? value]) this.#add(each, true);
      }
    }
  }

  #add(secret: string, noticed: boolean): void {
    if (secret.search(PLACEHOLDER) < 0 && this.#known.add(secret, { noticed })) this.#onLearn?.(secret);
  }

  #replace(text: string, found: TextSpan[], scripts: Span[], place: Place): string {
    if (found.length === 0) return text;
    const isBinary = (place.in === 'sent' || place.in === 'received') && NOT_TEXT.test(text);
    const earlier = Array.from(
      text.matchAll(isBinary ? FILLED_PLACEHOLDER : PLACEHOLDER),
      ({ 0: { length }, index: start }) => ({
        start,
        end: start + length,
      }),
    );
    const render = (secrets: TextSpan[]): string =>
      replaceSpans(text, without(secrets, earlier), joinOverlaps(scripts), ({ value, start, end }) =>
        this.#placeholder(value).padEnd(isBinary ? end - start : 0, FILLER),
      );
    return render(this.#kept.spare(text, found, place, render));
  }

  #placeholder(secret: string): string {
    if (this.#placeholders.size > MOST_CACHED_PLACEHOLDERS) this.#placeholders.clear();
    const placeholder = this.#placeholders.get(secret) ?? placeholderFor(this.#key, secret);
    this.#placeholders.set(secret, placeholder);
    return placeholder;
  }
}

function namedAt(text: string, { in: place, name = '', type }: Place, readings: Readings<Scan>): Named {
  switch (place) {
    case 'url':
      return namedInUrl(text);
    case 'header':
      return namedInHeader({ name, value: text });
    case 'sent':
      return namedIn(text, 'sent', '', readings);
    case 'received':
    case 'dom':
    case 'file':
      return namedIn(text, 'received', type, readings);
    case 'page':
    case 'reply':
    case 'other':
      return namedIn(text, 'prose');
  }
}

/** A password such as `localhost` or `http` must not take away which site a URL is of. */
function outsideOrigin(url: string, secrets: TextSpan[]): TextSpan[] {
  const end = ORIGIN.exec(url)?.[0].length ?? 0;
  return secrets.filter(
    ({ start, value }) => start >= end || !(isPlainWord(value) || /^[\d.]+$/.test(value)),
  );
}

function asText(bytes: Uint8Array): { text: string; encode(text: string): Uint8Array } {
  // Windows tools write UTF-16.
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0)
    return {
      text: new TextDecoder('utf-16le', { ignoreBOM: true }).decode(bytes),
      encode: (text) => new Uint8Array(Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0)).buffer),
    };
  const text = decodeUtf8(bytes);
  if (text === undefined) return { text: toByteString(bytes), encode: fromByteString };
  return { text, encode: (redacted) => new TextEncoder().encode(redacted) };
}
