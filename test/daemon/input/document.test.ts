import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDocument } from '../../../daemon/input/document.ts';
import { scratchDir } from '../../support/scratch.ts';

const read = (text: string) => readDocument(join(scratchDir({ file: text }), 'file'));

test.each([
  ['a Markdown fence', '```yaml\r\nid: tea\r\nneeds:\r\n  - resize\r\n```\r\n'],
  ['no-break spaces from a web page', 'id:\u00a0tea\nneeds:\n\u00a0\u00a0-\u00a0resize\n'],
  ['a comment in JSON', '// For the kitchen\n{\n  "id": "tea",\n  "needs": ["resize"]\n}'],
])('a file with %s reads like a clean one', (_, text) => {
  expect(read(text)).toEqual({ id: 'tea', needs: ['resize'] });
});

test('the same characters in a value stay as they are', () => {
  expect(read('prompt: |\n  // a:\u00a0b\n  ```\n')).toEqual({ prompt: '// a:\u00a0b\n```\n' });
});

test("a fault inside a fence is given by the file's own line", () => {
  expect(() => read('```\nid: tea\n\tneeds: []\n```')).toThrow(/line 3/);
});
