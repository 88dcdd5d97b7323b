import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../../shared/message-of.ts';
import { codeOf, InputError } from '../errors.ts';

const MEGABYTE = 1024 * 1024;

/** Reads a text file that a person saved, whatever its encoding. A larger file is refused unread. */
export function readTextFile(file: string, maxBytes: number = 64 * MEGABYTE): string {
  let bytes: Buffer;
  try {
    const { size } = statSync(file);
    if (size > maxBytes) {
      throw new Error(`it is ${Math.ceil(size / MEGABYTE)} MB, and the limit is ${maxBytes / MEGABYTE} MB`);
    }
    bytes = readFileSync(file);
  } catch (error) {
    throw new InputError(`${file}: ${whyUnreadable(error)}`);
  }
  // As copied from a chat or a README. The fence's line stays, so that messages give the right line numbers.
  return decodeText(bytes).replace(/^(\s*)```\w*[ \t]*(\r?\n[\s\S]*\n)```\s*$/, '$1$2');
}

/** Decodes UTF-8 or UTF-16 and drops the byte-order mark. Anything else is taken as Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return decode('utf-16le', bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return decode('utf-16be', bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return decode('windows-1252', bytes);
  }
}

function decode(encoding: string, bytes: Uint8Array): string {
  // Without `stream`, some Node releases read Windows-1252 as Latin-1 and lose its quotes and euro sign.
  const decoder = new TextDecoder(encoding);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function whyUnreadable(error: unknown): string {
  switch (codeOf(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return 'no such file';
    case 'EISDIR':
      return 'this is a folder, and a file is needed';
    case 'EACCES':
      return 'no permission to read it';
    default:
      return `can't be read: ${messageOf(error)}`;
  }
}
