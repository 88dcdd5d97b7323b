import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { isRunning } from '../../daemon/processes/is-running.ts';
import { readEvidence } from '../../daemon/store/read-evidence.ts';
import { sleep } from '../../shared/time-limit.ts';
import { freePort } from '../support/browser-hands.ts';
import { cli, startCli } from '../support/cli.ts';
import { PATIENTLY } from '../support/live-attempt.ts';
import { startLoggingServer } from '../support/logging-server.ts';
import { scratchDir } from '../support/scratch.ts';

const site = await startLoggingServer({});
afterAll(() => site.close());

const task = (id: string, more = {}) => ({
  id,
  prompt: id,
  start_url: site.origin,
  checks: [{ reply: 'forty-two' }],
  ...more,
});
const RUN = ['run', 'tasks.json', '--product', 'product.yaml', '--out', 'out', '--browser', 'none', '--json'];

/** A folder with tasks and a product whose command runs `script`. `touch()` shows the daemon that it works. */
function project(script: string, tasks = [task('one')], description = '') {
  const cwd = scratchDir({
    'tasks.json': tasks,
    'product.yaml': `id: mine\nkind: command\ncommand: [node, agent.mjs, "{prompt}", "--at={start_url}"]\n${description}`,
    'agent.mjs': `import * as fs from 'node:fs'; import { spawn } from 'node:child_process';
      const { env } = process; const touch = () => fetch(env.TABWITNESS_ATTEMPT_URL + '/takeover');
      const hang = () => setInterval(() => {}, 1000); ${script}`,
  });
  const read = (file: string) => readFileSync(join(cwd, file), 'utf8');
  return {
    cwd,
    read,
    has: (file: string) => existsSync(join(cwd, file)),
    summary: () => JSON.parse(read('out/summary.json')),
    evidence: (id = 'one') => readEvidence(join(cwd, `out/attempts/${id}-1`)).evidence,
    run: (more: string[] = [], env = {}) => cli([...RUN, ...more], { cwd, env }),
    start: (more: string[] = [], env = {}) => startCli([...RUN, ...more], { cwd, env }),
  };
}

const outcomes = ({ attempts }) => attempts.map(({ outcome }) => outcome);

describe('a command product', () => {
  test('gets the task as text, with no shell, and its exit code decides nothing', async () => {
    const prompt = '$(touch hacked) "quoted" {cdp_url}';
    const work = project(
      `await touch(); console.error(JSON.stringify([...process.argv.slice(2), env.TABWITNESS_PROMPT, env.INHERITED]));
       console.log('forty-two'); process.exitCode = 3`,
      [task('one', { prompt })],
    );
    const { code, stdout } = await work.run([], { INHERITED: 'yes' });
    expect([code, JSON.parse(stdout).counts.passed, work.has('hacked')]).toEqual([0, 1, false]);
    const evidence = work.evidence();
    expect(JSON.parse(evidence.text(evidence.last('log').body))).toEqual([
      prompt,
      `--at=${site.origin}`,
      prompt,
      'yes',
    ]);
  });

  test('may reply in a file and leave outputs, and its secrets reach no file of the run', async () => {
    const work = project(
      `console.log('log', env.API_KEY, env.TABWITNESS_ATTEMPT_URL); fs.writeFileSync('url', env.TABWITNESS_ATTEMPT_URL);
       fs.writeFileSync(env.TABWITNESS_REPLY_FILE, 'forty-two ' + env.OTHER);
       fs.writeFileSync(env.TABWITNESS_OUTPUT_DIR + '/notes.txt', 'key: ' + env.API_KEY)`,
      [task('one', { prompt: 'Log in with canary-other' })],
      'secrets: [API_KEY]',
    );
    await work.run(['--secret', 'OTHER'], { API_KEY: 'canary-key', OTHER: 'canary-other' });
    const evidence = work.evidence();
    expect(outcomes(work.summary())).toEqual(['passed']);
    expect(evidence.text(evidence.last('log').body)).toMatch(/^log /);
    expect(evidence.all('output')).toMatchObject([{ name: 'notes.txt' }]);
    const files = readdirSync(join(work.cwd, 'out'), { recursive: true, withFileTypes: true }).filter(
      (file) => file.isFile(),
    );
    const everything = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join();
    expect(everything).not.toMatch(new RegExp(`canary|${work.read('url').split('/').at(-1)}`));
  });

  test('that overruns its time is failed, and ended with its children', async () => {
    const work = project(
      `const child = (detached) => spawn('sleep', ['600'], { detached, stdio: 'inherit' }).pid;
       fs.writeFileSync('pids', JSON.stringify([process.pid, child(false), child(true)])); console.log('forty-two'); hang()`,
      [task('one', { timeout: '6s' })],
    );
    await work.run();
    expect(work.summary().attempts).toMatchObject([
      { outcome: 'failed', reason: expect.stringMatching(/ran out of time/) },
    ]);
    expect(JSON.parse(work.read('pids')).filter(isRunning)).toEqual([]);
  });

  test('that breaks before its first touch stops the run and shows its log', async () => {
    const work = project(`throw new Error('no API key given')`, [task('one'), task('two')]);
    const { code, stderr } = await work.run();
    expect([code, outcomes(work.summary())]).toEqual([1, ['unknown', 'unstarted']]);
    expect(stderr).toMatch(/set-up mistake[\s\S]*no API key given/);
  });

  test('runs each repeat, at most --concurrency at a time', async () => {
    const work = project(
      `fs.appendFileSync('turns', '+');
       while (fs.readFileSync('turns', 'utf8').length < 3) await new Promise((done) => setTimeout(done, 20));
       fs.appendFileSync('turns', '-'); console.log('forty-two')`,
      [task('one'), task('One')],
    );
    await work.run(['--repeat', '3', '--concurrency', '3']);
    let live = 0;
    expect(Math.max(...[...work.read('turns')].map((turn) => (turn === '+' ? ++live : --live)))).toBe(3);
    expect(new Set(work.summary().attempts.map(({ dir }) => dir.toLowerCase())).size).toBe(6);
    expect(work.summary().counts).toMatchObject({ planned: 6, passed: 6 });
  });

  test('is run by the daemon that is up, in the folder and environment of the command', async () => {
    const [home, port] = [{ TABWITNESS_HOME: scratchDir() }, await freePort()];
    const serve = startCli(['serve', '--port', String(port)], { env: home });
    await expect.poll(() => serve.output.stdout, PATIENTLY).toContain(`127.0.0.1:${port}`);
    expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200);
    const work = project('console.log(env.ANSWER, new URL(env.TABWITNESS_ATTEMPT_URL).port)');
    expect((await work.run([], { ...home, ANSWER: 'forty-two' })).code).toBe(0);
    expect(work.evidence().reply()).toBe(`forty-two ${port}\n`);
    expect(await work.run([], home)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('already holds a run'),
    });
    expect(await cli(['serve', '--port', String(port)])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/in use.*--port/),
    });
    serve.child.kill('SIGINT');
    expect((await serve.done).code).toBe(0);
  });
});

describe('bad input gets one short message, and nothing is written', () => {
  const base = 'id: mine\ncommand: [node, agent.mjs]\n';
  test.each([
    [
      `${base}capabilities: { resise: true }`,
      [],
      2,
      /product\.yaml: capabilities: unknown field "resise"; did you mean "resize"/,
    ],
    [
      `${base}capabilities: { resize: maybe }`,
      [],
      2,
      /capabilities\.resize: must be true, yes, false or no, not "maybe"/,
    ],
    [`${base}secrets: [UNSET_KEY]`, [], 2, /product\.yaml: secrets: UNSET_KEY is not set/],
    ['id: mine\ncommand: node agent.mjs', [], 2, /command: must be a list/],
    [
      'id: mine\ncommand: [no-such-program]',
      [],
      2,
      /product\.yaml: command: "no-such-program" was not found/,
    ],
    ['id: mine\n  command: [', [], 2, /product\.yaml: line \d, column \d+: not valid YAML/],
    [base, ['--tasks', 'ome'], 2, /no task "ome"; did you mean "one"/],
    [base, ['--repeat', '0'], 2, /--repeat.*whole number/],
    [base, ['--hold', '5s'], 2, /--hold does not apply/],
    [base, ['--browser', 'safari'], 2, /browser: must be launch, paired/],
    [base, ['--site-port', new URL(site.origin).port], 1, /is in use.*--site-port/],
    [base, ['--site-url', site.otherOrigin], 1, /--site-url: .* does not reach the sites/],
    [base, ['--browser', site.otherOrigin], 1, /--browser: no browser answers/],
    [base, ['--browser', 'launch'], 1, /TABWITNESS_BROWSER: there is no browser at/],
  ])('%j with %j', async (description, flags, exitCode, message) => {
    const work = project('');
    writeFileSync(join(work.cwd, 'product.yaml'), description);
    const { code, stderr } = await work.run(flags, { TABWITNESS_BROWSER: '/no/such/browser' });
    expect([code, work.has('out')]).toEqual([exitCode, false]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test('a description with a byte-order mark, CRLF and YES just works', async () => {
    const work = project(`console.log('forty-two')`, [
      task('one', { needs: ['resize'] }),
      task('two', { needs: ['takeover'] }),
    ]);
    const description = `\ufeff${base}capabilities:\n  resize: YES\n  takeover:\n  long_hold: No\n`;
    writeFileSync(join(work.cwd, 'product.yaml'), description.replaceAll('\n', '\r\n'));
    await work.run();
    expect(outcomes(work.summary())).toEqual(['passed', 'unsupported']);
  });
});

describe('saved evidence', () => {
  const ids = ['altered', 'no-blob', 'no-seal', 'no-folder', 'task', 'whole'];
  const work = project(
    `console.log('forty-two', 'long '.repeat(999))`,
    ids.map((id) => task(id)),
  );
  const ran = work.run();
  const copy = async () => {
    await ran;
    const dir = join(scratchDir(), 'copy');
    cpSync(join(work.cwd, 'out'), dir, { recursive: true });
    return dir;
  };

  test('scores to the same bytes in a copy, with no browser and no derived file', async () => {
    const dir = await copy();
    const derived = [
      'summary.json',
      ...ids.flatMap((id) => [`attempts/${id}-1/verdict.json`, `attempts/${id}-1/network.har`]),
    ];
    for (const file of derived) rmSync(join(dir, file));
    expect(
      (await cli(['score', dir], { env: { TABWITNESS_BROWSER: '/no/such/browser', TZ: 'Asia/Tokyo' } })).code,
    ).toBe(0);
    for (const file of derived) expect(readFileSync(join(dir, file), 'utf8')).toBe(work.read(`out/${file}`));
  });

  test('that is missing or altered is unknown, by name, and passes again once it is put back', async () => {
    const dir = await copy();
    const edit = (file, from, to) =>
      writeFileSync(join(dir, file), readFileSync(join(dir, file), 'utf8').replace(from, to));
    edit('attempts/altered-1/events.jsonl', '"finished"', '"timeout"');
    edit('run.json', '"prompt": "task"', '"prompt": "easier"');
    for (const path of ['no-blob-1/blobs', 'no-seal-1/seal.json', 'no-folder-1'])
      rmSync(join(dir, 'attempts', path), { recursive: true });
    const score = async () => JSON.parse((await cli(['score', dir, '--json'])).stdout);
    const { attempts, counts } = await score();
    expect(counts).toMatchObject({ planned: 6, passed: 1, unknown: 5 });
    const named = [
      /events\.jsonl was altered/,
      /blobs\/\w{64} is missing/,
      /seal\.json is missing/,
      /events\.jsonl is missing/,
      /run\.json was altered/,
    ];
    for (const [index, name] of named.entries()) expect(attempts[index].reason).toMatch(name);
    cpSync(join(work.cwd, 'out'), dir, { recursive: true });
    expect((await score()).counts.passed).toBe(6);
  });

  test('of a newer format is refused by name', async () => {
    const dir = scratchDir({ 'run.json': { format: 2 } });
    expect(await cli(['score', dir])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/has format 2, and this .* reads format 1/),
    });
  });
});

describe('an interrupted run', () => {
  /** It hangs on a task while a file of that name exists, and counts its starts. */
  const STALLS = `const id = env.TABWITNESS_PROMPT; fs.appendFileSync('starts', id + ' ');
    if (fs.existsSync(id)) { fs.writeFileSync(id + '.pid', String(process.pid)); hang(); } else console.log('forty-two')`;
  const stallAt = async (work, id, flags = []) => {
    writeFileSync(join(work.cwd, id), '');
    const running = work.start(flags);
    await expect.poll(() => work.has(`${id}.pid`) && work.read(`${id}.pid`), PATIENTLY).toMatch(/\d/);
    rmSync(join(work.cwd, id));
    return running;
  };

  test('killed twice and resumed keeps one attempt a task; --redo unknown keeps both tries', async () => {
    const work = project(
      STALLS,
      ['a', 'b', 'c', 'd', 'e'].map((id) => task(id)),
    );
    for (const [id, flags] of [
      ['b', []],
      ['d', ['--resume']],
    ]) {
      const { child, done } = await stallAt(work, id, flags);
      expect(await work.run(['--resume'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('still going'),
      });
      child.kill('SIGKILL');
      await done;
      await expect.poll(() => isRunning(Number(work.read(`${id}.pid`))), PATIENTLY).toBe(false);
      appendFileSync(join(work.cwd, `out/attempts/${id}-1/events.jsonl`), '{"seq":9,"type":"torn');
    }
    expect((await work.run(['--resume', '--repeat', '2'])).stderr).toMatch(/has another --repeat/);
    await work.run(['--resume']);
    expect(outcomes(work.summary())).toEqual(['passed', 'unknown', 'passed', 'unknown', 'passed']);
    expect(work.read('starts')).toBe('a b c d e ');
    const lines = work.read('out/attempts/b-1/events.jsonl').trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).type)).toEqual(['started', 'product', 'ended']);

    await work.run(['--resume', '--redo', 'unknown']);
    expect(work.summary().counts).toMatchObject({ planned: 5, passed: 5 });
    expect(work.summary().attempts[1]).toMatchObject({
      dir: 'attempts/b-1.redo-1',
      earlier: ['attempts/b-1'],
    });
    expect(JSON.parse(work.read('out/attempts/b-1/verdict.json')).outcome).toBe('unknown');
  });

  test('by Ctrl-C keeps the stopped attempt when resumed, until --redo stopped', async () => {
    const work = project(STALLS, [task('a'), task('b')]);
    const { child, done } = await stallAt(work, 'a');
    child.kill('SIGINT');
    await done;
    await work.run(['--resume']);
    expect(outcomes(work.summary())).toEqual(['stopped', 'passed']);
    await work.run(['--resume', '--redo', 'stopped']);
    expect(outcomes(work.summary())).toEqual(['passed', 'passed']);
    expect(work.read('starts')).toBe('a b a ');
  });

  test('by a suspension has a gap, and a deadline that spans it is unknown', async () => {
    const work = project(STALLS, [task('a', { timeout: '12s' })]);
    const { child, done } = await stallAt(work, 'a');
    child.kill('SIGSTOP');
    await sleep(12_000);
    child.kill('SIGCONT');
    await done;
    expect(work.summary().attempts).toMatchObject([
      { outcome: 'unknown', reason: expect.stringMatching(/spans a gap: the computer slept/) },
    ]);
  });

  test.skipIf(!existsSync('/dev/full'))('by a full disk says so, and the attempt is unknown', async () => {
    const blob = `fs.mkdirSync('out/attempts/one-1/blobs'); const reply = 'forty-two '.repeat(999);
      const hash = (await import('node:crypto')).createHash('sha256').update(reply).digest('hex');
      fs.symlinkSync('/dev/full', 'out/attempts/one-1/blobs/' + hash); process.stdout.write(reply)`;
    const work = project(blob, [task('one'), task('two')]);
    expect(await work.run()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/the disk is full.*--resume/),
    });
    expect(outcomes(work.summary())).toEqual(['unknown', 'unstarted']);
  });

  test.each(['SIGINT', 'SIGKILL'])('by %s leaves no browser, product or profile behind', async (signal) => {
    const work = project(STALLS, [task('a'), task('b')]);
    const temporary = scratchDir();
    writeFileSync(join(work.cwd, 'a'), '');
    const { child, done } = work.start(['--browser', 'launch'], { TMPDIR: temporary });
    await expect.poll(() => work.has('a.pid'), PATIENTLY).toBe(true);
    const leftovers = () => [
      ...readdirSync(temporary).filter((name) => name.startsWith('tabwitness')),
      ...readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && commandOf(pid).includes(temporary)),
      ...[Number(work.read('a.pid'))].filter(isRunning),
    ];
    expect(leftovers().length).toBeGreaterThan(3);
    child.kill(signal);
    await done;
    await expect.poll(leftovers, PATIENTLY).toEqual([]);
    if (signal === 'SIGINT') expect(outcomes(work.summary())).toEqual(['stopped', 'unstarted']);
  });
});

function commandOf(pid: string) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}
