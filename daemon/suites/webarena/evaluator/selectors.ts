import { fieldOf, isObject, type Json, type JsonObject, numberOf, parseJson } from '../python/json.ts';
import { isPattern, type Patterns } from '../python/patterns.ts';
import { Hits } from '../values/value.ts';

export function isPlainName(selector: string): boolean {
  return !selector.startsWith('$') && !isPattern(selector);
}

/** What a name, a pattern of names or a JSONPath finds in a body. Null when it finds nothing. */
export function select(body: JsonObject, selector: string, patterns: Patterns): Json {
  if (isPlainName(selector)) return fieldOf(body, selector) ?? null;
  const pattern = selector.replace(/^\$\./, '');
  const hits = isPattern(pattern)
    ? Object.entries(body).flatMap(([name, value]) =>
        patterns.test(pattern, name, { span: 'start' }) ? [value] : [],
      )
    : followPath(body, selector);
  if (hits.length === 0) return null;
  return hits.length > 1 || (selector.includes('?(') && !isPattern(pattern))
    ? Hits.from(hits)
    : (hits[0] ?? null);
}

type Step = (value: Json) => Json[];

const STEP =
  /\.(?<name>[\w@-]+)|\['(?<quoted>[^']*)'\]|\[(?<index>-?\d+)\]|\.\*|\[\*\]|\[\?\(@\.(?<field>\w+) *==? *(?<wanted>[^)]+)\)\]/gy;

// No JSONPath library is used: jsonpath-ng's filters convert "1" to 1, and the standard's don't.
function followPath(body: JsonObject, path: string): Json[] {
  const parts = [...path.slice(1).matchAll(STEP)];
  if (parts.map(([part]) => part).join('') !== path.slice(1)) {
    throw new Error(`the task's selector ${path} uses JSONPath syntax that is not supported`);
  }
  const steps = parts.map(({ groups }) => stepFor(groups ?? {}));
  const follow = (root: Json): Json[] => steps.reduce<Json[]>((values, step) => values.flatMap(step), [root]);
  const hits = follow(body);
  return hits.length > 0 ? hits : follow(withJsonUnpacked(body));
}

function stepFor({ name, quoted, index, field, wanted }: Record<string, string | undefined>): Step {
  const key = name ?? quoted;
  const present = (value: Json | undefined): Json[] => (value === undefined ? [] : [value]);
  if (key !== undefined) return (value) => (isObject(value) ? present(fieldOf(value, key)) : []);
  if (index !== undefined) return (value) => (Array.isArray(value) ? present(value.at(Number(index))) : []);
  if (field === undefined || wanted === undefined) return childrenOf;
  return (value) =>
    childrenOf(value).filter((child) => isObject(child) && equals(fieldOf(child, field), wanted.trim()));
}

function childrenOf(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  return isObject(value) ? Object.values(value) : [];
}

function equals(value: Json = null, wanted: string): boolean {
  if (!/^-?\d+$/.test(wanted)) return value === (parseJson(wanted) ?? wanted.replace(/^'|'$/g, ''));
  const whole = typeof value === 'string' && /^\s*[+-]?\d+\s*$/.test(value) ? Number(value) : numberOf(value);
  return Math.trunc(whole ?? NaN) === Number(wanted);
}

/** Forms carry JSON as the text of a field. */
function withJsonUnpacked(value: Json): Json {
  if (Array.isArray(value)) return value.map(withJsonUnpacked);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const unpacked = typeof item === 'string' ? parseJson(item) : withJsonUnpacked(item);
      return [key, unpacked === undefined ? item : unpacked];
    }),
  );
}
