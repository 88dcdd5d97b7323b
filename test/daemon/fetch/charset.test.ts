import { expect, test } from 'vitest';
import { apparentCharset, decodeResponse } from '../../../daemon/fetch/file/charset.ts';

const MOSCOW = Buffer.from(
  'cceef1eae2e020ffe2ebffe5f2f1ff20f1f2eeebe8f6e5e920d0eef1f1e8e820e820eaf0f3efede5e9f8e8ec20e3eef0eee4eeec2e20'.repeat(
    3,
  ),
  'hex',
);

test.each([
  ['its header', Buffer.from('\x805', 'latin1'), 'text/plain; charset="ISO-8859-1"', '€5'],
  ['its mark, over its header', Buffer.from('\ufeff€5', 'utf16le'), 'text/plain; charset=utf-8', '€5'],
  ['its markup', Buffer.from('<meta charset=koi8-r>\xc4\xc1', 'latin1'), 'text/html', 'да'],
  ['UTF-8 that begins late', Buffer.from(`${'a'.repeat(300_000)}é`), 'text/plain', 'aé'],
  ['its bytes', MOSCOW, 'text/plain', 'Москва'],
])('a response is read by %s', (_, bytes, type, text) => {
  expect(decodeResponse(bytes, type)).toContain(text);
});

test('markup does not drown the words that show a charset', () => {
  const markup = Buffer.from('<div class="content main"><a href="/the/index.html">'.repeat(30));
  expect(apparentCharset(Buffer.concat([markup, MOSCOW]))).toBe('windows-1251');
});
