import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Config } from '../config.ts';
import type { DatasetSource } from '../dataset.ts';
import { formatJson } from '../python/json.ts';

export type Level = 'INFO' | 'WARNING' | 'ERROR';

/** A line in upstream's form, which scripts may search for. */
export function logLine(level: Level, message: string): string {
  return `[WebArena Verified] [${level}] ${message}`;
}

export function log(level: Level, message: string): void {
  console.error(logLine(level, message));
}

export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${formatJson(value)}\n`);
}

/** The present moment as Python writes it, with microseconds and an offset. */
export function timestamp(): string {
  return new Date().toISOString().replace('Z', '000+00:00');
}

export function sourceOf({ dataset }: { dataset?: string }, config?: Config): DatasetSource {
  return { dataset, config, env: process.env, warn: (message) => log('WARNING', message) };
}
