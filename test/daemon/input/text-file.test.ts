import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeText, readTextFile } from '../../../daemon/input/text-file.ts';
import { scratchDir } from '../../support/scratch.ts';

const TEXT = 'id: “café” €5';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 LE with a mark', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16 LE', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16 BE with a mark', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from('id: \x93caf\xe9\x94 \x805', 'latin1')],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('names the file and the cause when it cannot be read', () => {
  const dir = scratchDir({ 'big.txt': Buffer.alloc(3 << 20) });
  expect(() => readTextFile(join(dir, 'absent.yaml'))).toThrow(/absent\.yaml: no such file/);
  expect(() => readTextFile(dir)).toThrow(/this is a folder/);
  expect(() => readTextFile(join(dir, 'big.txt'), 1 << 20)).toThrow(/3 MB, and the limit is 1 MB/);
});
