import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../daemon/installation.ts';
import { toJson } from '../daemon/store/files.ts';
import { jsonSchemas } from './json-schemas.ts';

for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(join(PACKAGE_ROOT, 'definitions/schemas', name), toJson(schema));
}
