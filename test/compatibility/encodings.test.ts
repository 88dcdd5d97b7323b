import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCandidate } from '../../daemon/suites/custom/read-tasks.ts';
import { scratchDir } from '../support/scratch.ts';

const TASK = 'id: tea\nprompt: Order at the “café”.\n';

test.each([
  ['Windows-1252', Buffer.from('id: tea\nprompt: Order at the \x93caf\xe9\x94.\n', 'latin1')],
  ['UTF-16 LE with no mark', Buffer.from(TASK, 'utf16le')],
  ['UTF-16 BE with no mark', Buffer.from(TASK, 'utf16le').swap16()],
])('a task file in %s opens, as it did in the first release', (_, bytes) => {
  const file = join(scratchDir({ 'task.yaml': bytes }), 'task.yaml');
  expect(readCandidate(file, false)).toEqual({ id: 'tea', prompt: 'Order at the “café”.' });
});
