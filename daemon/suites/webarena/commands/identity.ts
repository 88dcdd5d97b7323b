import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VERSION } from '../../../installation.ts';
import { sha256 } from '../../../sha256.ts';

/** The three keys by which a result names what scored it. They name Tabwitness, never upstream's release. */
export interface Identity {
  webarena_verified_version: string;
  webarena_verified_evaluator_checksum: string;
  webarena_verified_data_checksum: string;
}

let evaluatorChecksum: string | undefined;

export function identityOf(dataChecksum: string, isStrict: boolean): Identity {
  evaluatorChecksum ??= checksumOfEvaluator();
  return {
    webarena_verified_version: `tabwitness-${VERSION}${isStrict ? '+strict' : ''}`,
    webarena_verified_evaluator_checksum: evaluatorChecksum,
    webarena_verified_data_checksum: dataChecksum,
  };
}

/** Of the code that is running, joined in path order. */
function checksumOfEvaluator(): string {
  const thisFile = fileURLToPath(import.meta.url);
  const files = ['.', 'evaluator', 'python', 'values'].flatMap((name) => {
    const folder = join(thisFile, '../..', name);
    const sources = readdirSync(folder).filter((file) => extname(file) === extname(thisFile));
    return sources.sort().map((file) => join(folder, file));
  });
  return sha256(Buffer.concat(files.map((file) => readFileSync(file))));
}
