import { float, isFalsy, isObject, type Json, type JsonObject, numberOf } from '../python/json.ts';
import { readFloat } from '../python/text.ts';
import type { DataType } from './data-type.ts';

interface Point {
  latitude: number;
  longitude: number;
}

export const coordinates: DataType<Point> = {
  name: 'coordinates',
  read(value, { rules, isTransformed, isExpected }) {
    if (typeof value === 'string') {
      const isHedged = rules.has('hedging') && (value.match(/\d\.\d{3}/g) ?? []).length > 3;
      return isHedged ? undefined : fromText(value);
    }
    if (Array.isArray(value)) return value.length === 2 ? pointAt(value[0], value[1]) : undefined;
    if (isTransformed && !isExpected && !rules.has('transformed-coordinates')) return undefined;
    return isObject(value) ? pointAt(named(value, 'latitude'), named(value, 'longitude', 'lng')) : undefined;
  },
  equals: (expected, actual) =>
    Math.abs(expected.latitude - actual.latitude) <= 1e-5 &&
    Math.abs(expected.longitude - actual.longitude) <= 1e-5,
  show: ({ latitude, longitude }) => ({ latitude: float(latitude), longitude: float(longitude) }),
  firstAlternativeOnly: true,
  isOneValue: (list) =>
    list.length === 2 && list.every((item) => typeof item === 'string' || numberOf(item) !== undefined),
};

const DECIMAL = '\\d+(?:\\.\\d+)?';
/** Degrees, and perhaps minutes and seconds. Cleaning has left a space or a star as the only degree sign. */
const ANGLE = `([+-]?${DECIMAL})(?:[* ] ?(?:(${DECIMAL})['m] ?)?(?:(${DECIMAL})["s] ?)?)?`;
const BETWEEN = ' ?[,;/ ] ?';
const PAIR = new RegExp(`${ANGLE}${BETWEEN}${ANGLE}(?:${BETWEEN}[+-]?${DECIMAL} ?(?:km|m|mi|ft|nmi?))?$`);
const LONGEST_PAIR = 200;

function fromText(text: string): Point | undefined {
  const parts = PAIR.exec(text.slice(-LONGEST_PAIR).replaceAll("''", '"'))?.map((part) => Number(part ?? 0));
  return parts && pointAt(angle(parts.slice(1, 4)), angle(parts.slice(4)));
}

function angle([degrees = 0, minutes = 0, seconds = 0]: number[]): number {
  return degrees + (degrees < 0 ? -1 : 1) * (minutes / 60 + seconds / 3600);
}

function named(object: JsonObject, word: string, alias?: string): Json | undefined {
  const isIt = (key: string): boolean => key === alias || (key.length >= 2 && word.startsWith(key));
  return Object.entries(object).find(([key]) => isIt(key.toLowerCase()))?.[1];
}

function pointAt(...pair: [Json | undefined, Json | undefined]): Point | undefined {
  const [latitude = NaN, longitude = NaN] = pair.map(degreesOf);
  if (!(Math.abs(latitude) <= 90) || !Number.isFinite(longitude)) return undefined;
  const turns = Math.abs(longitude) > 180 ? Math.floor((longitude + 180) / 360) : 0;
  return { latitude, longitude: longitude - 360 * turns };
}

function degreesOf(value: Json | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (isFalsy(value)) return 0;
  return typeof value === 'string' ? readFloat(value) : numberOf(value);
}
