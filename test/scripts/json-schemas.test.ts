import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { readDocument } from '../../daemon/input/document.ts';
import { PACKAGE_ROOT } from '../../daemon/installation.ts';
import { documentsIn } from '../../daemon/suites/custom/read-tasks.ts';
import { jsonSchemas } from '../../scripts/json-schemas.ts';

const DEFINITIONS = join(PACKAGE_ROOT, 'definitions');
const shipped = (name) => JSON.parse(readFileSync(join(DEFINITIONS, 'schemas', name), 'utf8'));
const validator = (kind) => new Ajv({ allowUnionTypes: true }).compile(shipped(`${kind}.schema.json`));

test.each(Object.entries(jsonSchemas()))('%s is current; if not, run "npm run schemas"', (name, schema) => {
  expect(shipped(name)).toEqual(schema);
});

test.each(['task', 'product'])('every shipped %s fits its schema, and a misspelt field does not', (kind) => {
  const fits = validator(kind);
  const documents = documentsIn(join(DEFINITIONS, `${kind}s`)).map(readDocument);
  expect(documents.length).toBeGreaterThan(0);
  for (const document of documents) {
    expect(fits(document), JSON.stringify(fits.errors)).toBe(true);
    expect(fits({ ...document, promt: 'x' })).toBe(false);
  }
});

test('the schema takes the short forms, and no task without checks', () => {
  const checks = [
    { reply: 12 },
    { request: { method: 'put', url: '*', status: 204 }, viewport: 'phone' },
    { takeover: 'yes' },
  ];
  const task = { id: 1, prompt: 'Go', start_url: 'http://app.test/', needs: 'resize', timeout: '5m', checks };
  expect(
    [[task], { ...task, checks: [] }, { ...task, timeout: 5 }].map((data) => validator('task')(data)),
  ).toEqual([true, false, false]);
});
