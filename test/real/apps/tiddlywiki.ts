import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { scratchDir } from '../../support/scratch.ts';

const TIDDLYWIKI = createRequire(import.meta.url).resolve('tiddlywiki/tiddlywiki.js');

/** An empty wiki, until the test ends. Gives its address. */
export async function startWiki() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const dir = scratchDir();
  execFileSync(process.execPath, [TIDDLYWIKI, dir, '--init', 'server']);
  const wiki = spawn(process.execPath, [TIDDLYWIKI, dir, '--listen', 'host=127.0.0.1', `port=${port}`]);
  onTestFinished(() => void wiki.kill());
  await new Promise((resolve, reject) => {
    wiki.stdout.on('data', (text) => String(text).includes('Serving on') && resolve(undefined));
    wiki.on('exit', () => reject(new Error('TiddlyWiki did not start')));
  });
  return `http://127.0.0.1:${port}/`;
}

/**
 * In a narrow window the wiki scrolls to a new note while the note grows. On a busy machine that ends anywhere,
 * and can leave the note's buttons under a fixed one.
 */
export async function stopAnimations(url: string) {
  const setting = encodeURIComponent('$:/config/AnimationDuration');
  const answer = await fetch(`${url}recipes/default/tiddlers/${setting}`, {
    method: 'PUT',
    headers: { 'x-requested-with': 'TiddlyWiki' },
    body: JSON.stringify({ text: '0' }),
  });
  expect(answer.status).toBe(204);
}
