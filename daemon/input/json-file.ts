import { messageOf } from '../../shared/message-of.ts';
import { InputError } from '../errors.ts';
import { readTextFile } from './text-file.ts';

export function readJsonFile(file: string): unknown {
  return parseJson(readTextFile(file), file);
}

/** `place` begins the message: the file, and the line where there is one. */
export function parseJson(text: string, place: string): unknown {
  if (text.trim() === '') throw new InputError(`${place}: the file is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place}: not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}
