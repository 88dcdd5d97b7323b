// One errand in TiddlyWiki, by two clients and by a person with a real mouse and keyboard.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startVirtualDisplay } from '../../daemon/suites/skills/selfcheck/virtual-display.ts';
import { stepsOf } from '../../shared/evidence/steps/steps.ts';
import { sleep } from '../../shared/time-limit.ts';
import { testEnv } from '../support/cli.ts';
import { PATIENTLY, startAttempt } from '../support/live-attempt.ts';
import { freePort, startRun, untilRecorded } from '../support/pairing.ts';
import { scratchDir } from '../support/scratch.ts';
import { startWiki, stopAnimations } from './apps/tiddlywiki.ts';

const [TITLE, TEXT] = ['Ferry', 'At 07:40'];
const AT = {
  add: '.tc-page-controls button[aria-label="new tiddler"]',
  title: 'input.tc-titlebar',
  editor: 'iframe.tc-edit-texteditor',
  tag: '.tc-add-tag-name input',
  save: 'button[title^="Confirm changes"]',
};
const taskAt = (start_url) => ({
  id: 'note',
  prompt: 'Write the note.',
  start_url,
  checks: [{ request: { method: 'PUT', url: `*/tiddlers/${TITLE}`, body: { text: TEXT } } }],
});
const isSaved = (url) =>
  expect
    .poll(async () => (await fetch(`${url}recipes/default/tiddlers.json`)).json(), PATIENTLY)
    .toContainEqual(expect.objectContaining({ title: TITLE }));

function expectTheErrand(url, outcome, evidence) {
  const steps = stepsOf(evidence);
  expect(steps.map(({ wording }) => wording.replace(/\(.*\)/, '(…)'))).toEqual([
    `Go to ${url}`,
    'Click button "new tiddler"',
    `Type "${TITLE}" into textbox (…)`,
    `Type "${TEXT}" into textbox "Type the text for this tiddler"`,
    'Type "boats" into textbox "tag name"',
    'Press Enter in textbox "tag name"',
    'Click button "Confirm changes to this tiddler"',
  ]);
  expect(steps[2].target.selector).toBe('input.tc-titlebar');
  expect(steps[3].target.frames).toEqual([AT.editor]);
  const caused = steps.at(-1).requests.map((seq) => evidence.events[seq - 1]);
  expect(caused).toContainEqual(
    expect.objectContaining({ method: 'PUT', url: expect.stringMatching(/\/Ferry$/) }),
  );
  expect(outcome).toBe('passed');
}

test('Playwright', async () => {
  const url = await startWiki();
  const live = await startAttempt(taskAt(url));
  const { page } = await live.playwright();
  await page.goto(url);
  await page.locator(AT.add).click();
  await page.locator(AT.title).fill(TITLE);
  await page.frameLocator(AT.editor).locator('textarea').fill(TEXT);
  await page.locator(AT.tag).fill('boats');
  await page.keyboard.press('Enter');
  await page.locator(AT.save).click();
  await isSaved(url);
  const { verdict, evidence } = await live.finish();
  expectTheErrand(url, verdict.outcome, evidence);
});

test('Puppeteer', async () => {
  const url = await startWiki();
  const live = await startAttempt(taskAt(url));
  const browser = await puppeteer.connect({ browserWSEndpoint: live.cdpWsUrl, defaultViewport: null });
  const [page] = await browser.pages();
  page.setDefaultTimeout(2 * PATIENTLY.timeout);
  await page.goto(url);
  await page.locator(AT.add).click();
  await page.locator(AT.title).fill(TITLE);
  await (await (await page.$(AT.editor)).contentFrame()).type('textarea', TEXT);
  await page.locator(AT.tag).fill('boats');
  await page.keyboard.press('Enter');
  await page.locator(AT.save).click();
  await isSaved(url);
  const { verdict, evidence } = await live.finish();
  expectTheErrand(url, verdict.outcome, evidence);
});

test.for(['light', 'full'])('a person, under %s capture', async (capture, { skip }) => {
  const display = !spawnSync('xdotool', ['help']).error && (await startVirtualDisplay(process.env));
  if (!display) return skip('Xvfb or xdotool is not installed');
  onTestFinished(display.close);
  const [url, port] = [await startWiki(), await freePort()];
  await stopAnimations(url);
  const env = {
    DISPLAY: display.name,
    TABWITNESS_HOME: scratchDir(),
    TABWITNESS_BROWSER_ARGS: `${testEnv().TABWITNESS_BROWSER_ARGS} --remote-debugging-port=${port}`,
  };
  const run = startRun(['task.json', '--product', 'person', '--capture', capture], env, {
    'task.json': taskAt(url),
  });
  await run.said('Press Enter to start');
  run.child.stdin.write('\n');

  // The port stands in for the person's eyes, and gives no input.
  const eyes = await puppeteer.connect({ browserURL: `http://127.0.0.1:${port}`, defaultViewport: null });
  const page = await (await eyes.waitForTarget((target) => target.url().startsWith(url), PATIENTLY)).page();
  const hands = (...args) =>
    promisify(execFile)('xdotool', args.map(String), { env: { ...process.env, ...env } });
  page.setDefaultTimeout(PATIENTLY.timeout);
  await page.waitForSelector(AT.add);
  await page.evaluate(() =>
    addEventListener('mousemove', (event) => {
      window.corner = [event.screenX - event.clientX, event.screenY - event.clientY];
    }),
  );
  let wiggle = 0;
  const findCorner = () => hands('mousemove', 200 + wiggle++, 400).then(() => page.evaluate('window.corner'));
  await vi.waitUntil(findCorner, PATIENTLY);
  const middleOf = (selector) =>
    page.$eval(selector, (it) => {
      const { x, y, width, height } = it.getBoundingClientRect();
      return [corner[0] + x + width / 2, corner[1] + y + height / 2].map(Math.round);
    });
  const click = async (selector) => {
    await page.waitForSelector(selector, { visible: true });
    // The side panel slides into place. A person aims again until all stands still.
    await vi.waitFor(async () => {
      const aimed = await middleOf(selector);
      await hands('mousemove', ...aimed);
      await sleep(1000);
      const isUnderPointer = await page.$eval(selector, (it) => it.matches(':hover'));
      expect(isUnderPointer, `${selector} is under the pointer at ${aimed}`).toBe(true);
      expect(await middleOf(selector)).toEqual(aimed);
    }, PATIENTLY);
    await hands('click', 1);
  };
  await click(AT.add);
  await click(AT.title);
  await hands('key', 'ctrl+a');
  await hands('type', 'Fery');
  await hands('key', 'Left', 'r');
  await page.waitForFunction((at, title) => document.querySelector(at).value === title, {}, AT.title, TITLE);
  await untilRecorded(run.dir, JSON.stringify({ utf8: TITLE }));
  await click(AT.editor);
  await hands('type', TEXT);
  await page.waitForFunction(
    (at, text) => document.querySelector(at).contentDocument.querySelector('textarea').value === text,
    {},
    AT.editor,
    TEXT,
  );
  await click(AT.tag);
  await hands('type', 'boats');
  await hands('key', 'Return');
  await page.waitForSelector('.tc-edit-tags .tc-tag-list-item');
  await click(AT.save);
  await isSaved(url);
  await eyes.disconnect();
  run.child.stdin.end('Done.\n');
  const [{ outcome, evidence }] = await run.results();
  expectTheErrand(url, outcome, evidence);
  expect(stepsOf(evidence).map(({ by }) => by)).not.toContain('product');
});
