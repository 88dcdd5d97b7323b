import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPrompts } from '../../../../daemon/suites/consumer/read-prompts.ts';
import { scratchDir } from '../../../support/scratch.ts';

const read = (name, content) => [...readPrompts(join(scratchDir({ [name]: content }), name)).values()];

const A = 'Add a "café" mug, blue; then stop';
const CELL = '"Add a ""café"" mug, blue; then stop"';
const CLEAN = [
  { id: 'a', prompt: A },
  { id: '007', prompt: 'Find the fare' },
];
const sheet = (d, header = `id${d}prompt`) => `${header}\r\na${d}${CELL}\r\n007${d}Find the fare\r\n`;

test.each([
  ['commas', 'p.csv', sheet(',')],
  ['semicolons and a byte-order mark', 'p.csv', `\ufeff${sheet(';')}`],
  ['tabs in UTF-16', 'p.txt', Buffer.from(`\ufeff${sheet('\t')}`, 'utf16le')],
  ['Windows-1252', 'p.csv', Buffer.from(sheet(';'), 'latin1')],
  ['other case and names', 'p.csv', sheet(',', '"Task ID"," PROMPT "')],
  ['title rows', 'p.csv', `sep=;\nErrands, the 5" list;\n;\n${sheet(';')}`],
  [
    'empty rows and a second header',
    'p.csv',
    `id,prompt,,\n\n,,,\na,${CELL},,\nid,prompt\n 007 , Find the fare\n,\n`,
  ],
  ['other columns and old line ends', 'p.csv', `,prompt,notes,id\r0,${CELL},x,a\r1,Find the fare,,007`],
  ['a JSON list', 'p.json', JSON.stringify(CLEAN, null, 2)],
  [
    'a JSON list under tasks',
    'p.json',
    JSON.stringify({ tasks: CLEAN.map(({ id, prompt }) => ({ task_id: id, task: prompt })) }, null, 2),
  ],
  ['a JSON map', 'p.json', JSON.stringify({ a: A, '007': { prompt: 'Find the fare' } })],
  ['JSON Lines', 'p.jsonl', `\ufeff${CLEAN.map((row) => JSON.stringify(row)).join('\r\n\r\n')}`],
  ['YAML', 'p.yml', `- { id: a, prompt: '${A}' }\n- { id: 007, prompt: Find the fare }`],
])('%s read like a clean file', (_, name, content) => {
  expect(read(name, content)).toEqual(CLEAN);
});

test('a cell can hold lines, checks or nothing', () => {
  expect(
    read(
      'p.csv',
      'id,prompt,checks\na,"One\r\nTwo","[{reply: 1.10}, {viewport: {max_width: 600}}]"\nb,,\nc,Go,page_text: In cart',
    ),
  ).toEqual([
    { id: 'a', prompt: 'One\nTwo', checks: [{ reply: '1.10' }, { viewport: { max_width: 600 } }] },
    { id: 'b' },
    { id: 'c', prompt: 'Go', checks: [{ page_text: 'In cart' }] },
  ]);
});

test.each([
  ['p.csv', 'Title\nid,prompt\na,"x\ny"\n\na,z', 'row 5: the id "a" is also in row 3'],
  ['p.jsonl', '{"id":"a","prompt":"x"}\n{"id":"a","prompt":"y"}', 'line 2: the id "a" is also in line 1'],
  ['p.json', '{"a":"x",\n"a":"y"}', 'line 2, column 1'],
  ['p.jsonl', '{"id":"a","prompt":"x"}\n{"id":', 'line 2: not valid JSON'],
  ['p.csv', 'id,prompt\na,Add a mug, then stop', 'row 2: has more cells than the header'],
  ['p.csv', 'id,prompt\na,x\nb,"Add a mug\nc,y', 'row 3: a double quote opens a cell and never closes it'],
  ['p.csv', 'id,prompt\n,Add a mug', 'row 2: id: missing'],
  [
    'p.csv',
    'id,prompt,checks\na,x,page_txt: y',
    'row 2: checks[0]: unknown field "page_txt"; did you mean "page_text"?',
  ],
  ['p.csv', 'a,Add a mug', 'no row names the columns "id" and "prompt"'],
  ['p.csv', 'id,prompt\n', 'holds no prompt'],
  ['p.csv', '', 'the file is empty'],
  ['p.xlsx', 'PK\u0003\u0004', 'save it as CSV'],
])('%s with %j is refused, with the cause', (name, content, message) => {
  expect(() => read(name, content)).toThrow(message);
});
