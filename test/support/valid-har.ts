import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import schemas from 'har-schema';
import { expect } from 'vitest';

const ajv = addFormats(new Ajv({ strict: false }));
ajv.addMetaSchema(createRequire(import.meta.url)('ajv/dist/refs/json-schema-draft-06.json'));
ajv.addSchema(Object.values(schemas));

/** The log of a HAR file, which must be valid against the HAR 1.2 schema. */
export function readValidHar(file: string) {
  const har = JSON.parse(readFileSync(file, 'utf8'));
  ajv.validate('har.json#', har);
  expect(ajv.errors ?? []).toEqual([]);
  return har.log;
}
