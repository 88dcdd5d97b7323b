import { isLosslessNumber, parse } from 'lossless-json';
import { sha256 } from '../../../sha256.ts';
import { isObject } from '../answer/metadata.ts';

/** The hash by which a population names a dataset's cases. Numbers keep their spelling, as Python writes `1.0`. */
export function hashOfCases(datasetText: string): string {
  const dataset = parse(datasetText, null, { onDuplicateKey: ({ newValue }) => newValue });
  return sha256(canonicalJson(isObject(dataset) ? dataset.cases : dataset));
}

function canonicalJson(value: unknown): string {
  if (isLosslessNumber(value)) return value.value;
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  // UTF-8 bytes sort by code point, as Python's keys do.
  const keys = Object.keys(value).sort((one, other) => Buffer.compare(Buffer.from(one), Buffer.from(other)));
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`).join(',')}}`;
}
