import { cut } from '../python/text.ts';
import type { DataType } from './data-type.ts';
import { string } from './string.ts';

/** The US Postal Service's abbreviations, as `short full` pairs. */
const STATES =
  table(`al alabama, ak alaska, az arizona, ar arkansas, ca california, co colorado, ct connecticut,
  de delaware, dc district of columbia, fl florida, ga georgia, hi hawaii, id idaho, il illinois, in indiana,
  ia iowa, ks kansas, ky kentucky, la louisiana, me maine, md maryland, ma massachusetts, mi michigan,
  mn minnesota, ms mississippi, mo missouri, mt montana, ne nebraska, nv nevada, nh new hampshire,
  nj new jersey, nm new mexico, ny new york, nc north carolina, nd north dakota, oh ohio, ok oklahoma, or oregon,
  pa pennsylvania, pr puerto rico, ri rhode island, sc south carolina, sd south dakota, tn tennessee, tx texas,
  ut utah, vt vermont, va virginia, wa washington, wv west virginia, wi wisconsin, wy wyoming`);
const STREET_WORDS = table(`n north, s south, e east, w west, ne northeast, nw northwest, se southeast,
  sw southwest, aly alley, av avenue, ave avenue, blvd boulevard, cir circle, ct court, dr drive,
  expy expressway, ext extension, fwy freeway, hwy highway, ln lane, pkwy parkway, pl place, plz plaza, rd road,
  rte route, sq square, st street, ter terrace, tpke turnpike, trl trail`);
const COUNTRIES = table('us united states, usa united states');

const SPELL_OUT: Record<string, (text: string) => string> = {
  state: (text) => STATES.get(text) ?? text,
  country: (text) => COUNTRIES.get(text) ?? text.replace(/^(united states) of america$/, '$1'),
  street: (text) => text.replace(/[a-z\d]+/g, (word) => STREET_WORDS.get(word) ?? word),
};

/** The type of one part of an address, such as its `state`. */
export function addressPart(part: string): DataType<string> {
  const spellOut = Object.hasOwn(SPELL_OUT, part) ? SPELL_OUT[part] : undefined;
  if (!spellOut) return string;
  const inFull = (text: string): string => spellOut(text.replaceAll('.', ''));
  return {
    ...string,
    equals: (expected, actual, context) =>
      inFull(expected) === inFull(actual) || string.equals(expected, actual, context),
  };
}

function table(pairs: string): Map<string, string> {
  return new Map(pairs.split(/,\s+/).map((pair) => cut(pair, ' ')));
}
