import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { scratchDir } from '../support/scratch.ts';

const task = (id, checks, start_url = 'http://app.test/') => ({
  id,
  prompt: 'Save a note.',
  start_url,
  checks,
});

test('sound files are named on stdout, and a warning fails nothing', async () => {
  const cwd = scratchDir({
    't.json': [task('a', [{ reply: 'note' }]), task('b', [{ visited: '*/b' }])],
    'p.yaml': 'id: p\ncommand: [node]',
  });
  expect(await cli(['validate', 't.json', 'p.yaml'], { cwd })).toEqual({
    code: 0,
    stdout: 't.json: 2 tasks are valid\np.yaml: the product "p" is valid\n',
    stderr: expect.stringMatching(
      /^Warning: t.json: a: only text decides it.*\nWarning: t.json: a: the prompt gives the reply "note" away.*\n$/,
    ),
  });
});

test('every broken file is reported, with no stack trace', async () => {
  const cwd = scratchDir({
    'all/a.json': task('a', []),
    'all/b.yaml': 'id: p\ncommand: [node]\ncapabilities: { resise: yes }',
    'all/c.yaml': 'id: p\ncommand: [no-such-program]',
    'all/d.json': { ...task('d', [{ visited: '*/d' }]), origins: ['app.test/path'] },
    'twice/a.json': task('a', [{ visited: '*/a' }]),
    'twice/b.json': task('a', [{ visited: '*/a' }]),
  });
  const { code, stderr } = await cli(['validate', 'all', 'twice', 'absent.yaml'], { cwd });
  expect(code).toBe(2);
  expect(stderr.trim().split('\n')).toEqual(
    [
      'a.json: checks: a task needs at least one check',
      'b.yaml: capabilities: unknown field "resise"; did you mean "resize"?',
      'c.yaml: command: "no-such-program" was not found',
      'd.json: origins[0]: "app.test/path" is no origin',
      'b.json: id: "a" is also the id of a task in a.json',
      'absent.yaml: no such file',
    ].map((message) => expect.stringContaining(message)),
  );
});

test('--idle warns of the tasks that the starting state already passes', async () => {
  const site = createServer((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`Saved notes <script>fetch('/seen', { method: 'POST' })</script>`),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void site.close());
  await once(site, 'listening');
  const url = `http://127.0.0.1:${site.address().port}/`;
  const tasks = [
    task('easy', [{ request: 'POST */seen' }, { page_text: 'Saved' }], url),
    task('sound', [{ request: 'PUT */notes/*' }], url),
  ];
  const { code, stderr } = await cli(['validate', '--idle', 't.json'], {
    cwd: scratchDir({ 't.json': tasks }),
  });
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/^Warning: t.json: easy: opening the start URL and doing nothing passes it.*\n$/),
  ]);
});
