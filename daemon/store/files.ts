import {
  closeSync,
  existsSync,
  fdatasyncSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import type { z } from 'zod';

/** Replaces a file so that a crash leaves the old one or the new one, never half of either. */
export function replaceFile(
  file: string,
  content: string,
  options: { durable?: boolean; mode?: number } = {},
): void {
  const temporary = `${file}.${process.pid}.tmp`;
  write(temporary, 'w', content, options.durable ?? false, options.mode);
  renameSync(temporary, file);
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Appends one record, durably. The leading line break ends a line that a crash may have torn. */
export function appendRecord(file: string, record: unknown): void {
  write(file, 'a', `${existsSync(file) ? '\n' : ''}${JSON.stringify(record)}`, true);
}

/** The records of a file that `appendRecord` wrote, without any that a crash tore. */
export function readRecords<T>(file: string, schema: z.ZodType<T>): T[] {
  if (!existsSync(file)) return [];
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line) => parseJsonIfSound(line, schema) ?? []);
}

/** Undefined for a file that is absent, damaged or of another shape. */
export function readJsonIfSound<T>(file: string, schema: z.ZodType<T>): T | undefined {
  return existsSync(file) ? parseJsonIfSound(readFileSync(file, 'utf8'), schema) : undefined;
}

export function parseJsonIfSound<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

function write(file: string, flag: string, content: string, durable: boolean, mode?: number): void {
  const descriptor = openSync(file, flag, mode);
  try {
    writeFileSync(descriptor, content);
    if (durable) fdatasyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
