import type { Span } from '../../../text/span.ts';
import { NAME_HINT } from '../secret-names.ts';
import type { TextSpan } from '../span.ts';
import { type Escaping, MOST_LAYERS, Unescaped, unescaped } from '../unescape.ts';
import { isWordy } from '../value-shapes.ts';
import { type Naming, type Reach, reachOf, type Setting } from './naming.ts';
import type { Readings } from './readings.ts';

/** A value that its name shows to be a secret. */
export type NamedValue = TextSpan & { reach: Reach };

/** A stretch of a text, and how it is escaped there. */
export type Part = Span & { escaping: Escaping };

/** `value` is a text whose syntax is told from how it looks. */
export type Syntax = 'value' | 'data' | 'markup' | 'script' | 'style' | 'cookies' | 'credentials';

type Readers = Record<Syntax, (scan: Scan) => void>;
type Context = {
  readers: Readers;
  setting: Setting;
  parent?: Naming;
  depth: number;
  readings?: Readings<Scan>;
};

const WITH_SCHEME = /^(?:bearer|basic|token|jwt|apikey) [\w+/=.~-]{8,}$/i;
/** Without one of these a value has no names in it. */
const HAS_STRUCTURE = /[=:<%\\&]|^eyJ/;
/** A hidden field, a cookie, a login in a URL or for curl, JSON in base64, and a letter that is escaped. */
const NAMELESS =
  /hidden|httponly|curl |@|%40|eyJ|(?:%(?:25)*|u00|\\x|#x)(?:[46][1-9a-f]|[57][\da])|#(?:6[5-9]|[7-9]\d|1[0-2]\d)\b/i;

/** Most texts have no secret, which this tells without reading them. */
export function mayHoldSecret(text: string): boolean {
  return NAME_HINT.test(text) || NAMELESS.test(text);
}

/** One text that is being read for names. A reader reports its values here, and hands back its parts to be read in turn. */
export class Scan {
  readonly text: string;
  readonly found: NamedValue[] = [];
  /** The stretches of this text that are scripts. */
  readonly scripts: Span[] = [];
  readonly #context: Context;

  constructor(text: string, context: Context) {
    this.text = text;
    this.#context = context;
  }

  get setting(): Setting {
    return this.#context.setting;
  }

  get isInside(): boolean {
    return this.#context.depth > 0;
  }

  /** What the names over the whole text say. */
  get parent(): Naming | undefined {
    return this.#context.parent;
  }

  textOf({ start, end, escaping }: Part): string {
    return unescaped(this.text.slice(start, end), escaping);
  }

  /** A value: a secret if its names say so, and otherwise a text that may have names of its own. */
  value(part: Part, naming: Naming | undefined, setting: Setting = this.setting): void {
    const value = naming ? this.textOf(part) : '';
    if (naming && isJson(value)) this.read(part, 'data', { parent: naming });
    else if (WITH_SCHEME.test(value) && !isWordy(value)) this.read(part, 'credentials');
    else if (!naming || !this.add(part, value, reachOf(value, naming, setting))) this.read(part, 'value');
  }

  add({ start, end }: Span, value: string, reach: Reach | undefined): boolean {
    if (reach) this.found.push({ start, end, value, reach });
    return reach !== undefined;
  }

  read(part: Part, syntax: Syntax, context: Pick<Partial<Context>, 'setting' | 'parent'> = {}): void {
    if (part.end - part.start < 5 && syntax === 'value') return;
    const source = this.text.slice(part.start, part.end);
    if (syntax === 'value' && !(HAS_STRUCTURE.test(source) && mayHoldSecret(source))) return;
    const layer = new Unescaped(source, part.escaping);
    const inner = this.readApart(layer.text, syntax, context);
    const place = <Found extends Span>(span: Found): Found => {
      const { start, end } = layer.sourceOf(span);
      return { ...span, start: start + part.start, end: end + part.start };
    };
    for (const named of inner.found) this.found.push(place(named));
    if (part.escaping === 'none') for (const script of inner.scripts) this.scripts.push(place(script));
  }

  /** Reads a text that was made from a part of this one. */
  readApart(text: string, syntax: Syntax, context: Partial<Context> = {}): Scan {
    const { readers, setting, depth, readings } = this.#context;
    const inner = new Scan(text, { readers, setting, ...context, depth: depth + 1 });
    const read = (): Scan => {
      // A layer of escaping takes two steps: the syntax around it, and the value.
      if (depth < MOST_LAYERS * 2) readers[syntax](inner);
      return inner;
    };
    return readings && !inner.parent ? readings.of(text, `inner ${syntax} ${inner.setting}`, read) : read();
  }
}

export function isJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return false;
  }
}
