import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readEvidence } from '../../daemon/store/read-evidence.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { complaintsOf } from '../../shared/evidence/steps/complaints.ts';
import { type Step, stepsOf } from '../../shared/evidence/steps/steps.ts';
import { PATIENTLY, startAttempt } from '../support/live-attempt.ts';
import { scratchDir } from '../support/scratch.ts';
import { startStepsSite } from '../support/steps-site.ts';

const PASSWORD = 'tide-Pool-7741';
const PHOTO = join(scratchDir({ 'boat.txt': 'A boat' }), 'boat.txt');
let site: Awaited<ReturnType<typeof startStepsSite>>;
beforeAll(async () => {
  site = await startStepsSite();
});
afterAll(() => site.close());

const start = (request = {}) =>
  startAttempt({ start_url: site.origin, origins: [site.otherOrigin], files: [PHOTO] }, request);
const errand = () => [
  `Go to ${site.origin}/`,
  'Type "Ada Byron" into textbox "Name"',
  'Type a secret into textbox "Password"',
  'Select "Large" in combobox "Size"',
  'Check checkbox "Gift wrap"',
  'Upload "boat.txt" to button "Photo"',
  'Type "By noon" into textbox "Note"',
  'Select "Blue" in combobox "Colour"',
  'Click button "Pay"',
  'Click button "Send"',
  'Press Enter in textbox "Name"',
  'Double-click button "Other"',
  'Scroll down',
  'Click link "Next"',
  'Click button "Again"',
  'Reload the page',
  'Click button "Back"',
  `Go back or forward to ${site.origin}/next`,
];

function isPictured({ attemptDir }, text: string) {
  const { evidence } = readEvidence(attemptDir);
  return evidence
    .all('page')
    .some((page) => page.screenshot.content && evidence.text(page.text).includes(text));
}

describe('a Playwright agent', () => {
  let steps: Step[];
  let evidence: Evidence;
  const seen = {};
  const step = (wording) => steps.find((each) => each.wording.startsWith(wording));
  const event = (seq) => evidence.events[seq - 1];

  test('has each thing that it did for a step, and nothing else', async () => {
    const live = await start();
    const { page } = await live.playwright();
    await page.goto(site.origin);
    await page.getByLabel('Name').fill('Ada Byron');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByLabel('Size').selectOption('Large');
    await page.getByText('Gift wrap').click();
    await page.getByLabel('Photo').setInputFiles(PHOTO);
    await page.getByLabel('Note').fill('By noon');
    await page.getByLabel('Colour').selectOption('Blue');
    const pay = page.frameLocator('#far').getByRole('button');
    await pay.click();
    seen.frame = await page.locator('#far').boundingBox();
    await page.locator('#send svg').click();
    await page.getByText('Ordered').waitFor();
    seen.traces = await page.evaluate('traces()');
    // Steps that follow each other at once share a picture, which may be of a later page.
    await expect.poll(() => isPictured(live, 'Ordered'), PATIENTLY).toBe(true);
    await page.screenshot();
    await page.locator('body').ariaSnapshot();
    await page.getByLabel('Name').press('Enter');
    await page.getByText('Other').dblclick();
    await page.mouse.wheel(0, 40);
    await page.getByText('Next').click();
    await Promise.all([page.waitForEvent('load'), page.getByText('Again').click()]);
    await page.reload();
    await page.getByText('Back').click();
    await page.waitForURL(`${site.origin}/`, { waitUntil: 'commit' });
    await page.goForward({ waitUntil: 'commit' });

    await page.goto(site.origin);
    page.once('dialog', (dialog) => dialog.accept('Friday'));
    await page.getByText('Ask').click();
    await page.getByText('Relay').click();
    await page.getByText('Friday..').waitFor();
    await page.getByText('Card').dragTo(page.getByText('Done'));
    await page.getByText('Break').click();
    await page.evaluate(() => document.querySelector('#other').click());
    await page.evaluate(() => document.body.cloneNode(true).querySelector('script').remove());
    await page.evaluate(() => document.querySelector('h1').append(' placed'));
    await page.evaluate(`who.value = 'Ada'; pass.value = 'reef-Knot-2209'`);
    await page.evaluate(() => scrollTo(0, 500));
    await page.keyboard.press('Control+k');
    await page.setViewportSize({ width: 500, height: 700 });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.getByLabel('Size').selectOption('Small');
    await page.evaluate(() => location.assign('/next'));
    await page.waitForURL('**/next');
    ({ evidence } = await live.finish());
    steps = stepsOf(evidence);
    seen.stored = readFileSync(join(live.attemptDir, 'events.jsonl'), 'utf8');

    expect(steps.map(({ wording }) => wording)).toEqual([
      ...errand(),
      `Go to ${site.origin}/`,
      'Click button "Ask"',
      'Accept the dialog "Which day?" with "Friday"',
      'Click button "Relay"',
      'Drag "Card" to "Done"',
      'Click button "Break"',
      'Click button "Other"',
      'Change the page by a script',
      'Change the page by a script',
      'Scroll down',
      'Press Control+k in button "Break"',
      'Resize to 500 × 700',
      'Select "Small" in combobox "Size"',
      `Go to ${site.origin}/next`,
    ]);
  });

  test('leaves enough to do each step again', () => {
    expect(step('Select "Large"')).toMatchObject({
      target: { role: 'combobox', name: 'Size', selector: '#size' },
      options: [{ label: 'Large', value: 'l' }],
    });
    expect(step('Select "Blue"').target.selector).toBe('#host >> select[aria-label="Colour"]');
    expect(step('Click button "Pay"').target).toMatchObject({ selector: '#pay', frames: ['#far'] });
    expect(step('Change the page').text).toContain('append(');
    expect(step('Scroll').by_pixels).toEqual({ x: 0, y: 40 });
  });

  test("has a target in another site's frame at its place in the tab", () => {
    const { box } = step('Click button "Pay"');
    const [x, y] = [seen.frame.x + 7, seen.frame.y + 7].map(Math.round);
    expect(box).toEqual({ x, y, width: 100, height: 40 });
  });

  test('has the page before and after a step, and the requests that it caused', () => {
    const { before, after, requests } = step('Click button "Send"');
    expect(evidence.text(event(before.page).text)).not.toContain('Ordered');
    expect(evidence.text(event(after.page).text)).toContain('Ordered');
    expect(after.box.width).toBeGreaterThan(0);
    expect(requests.map((seq) => event(seq).url)).toEqual([`${site.origin}/order`]);
    expect(event(steps[0].requests[0]).url).toBe(`${site.origin}/`);
    const typed = step('Type "Ada');
    expect(evidence.text(event(typed.before.page).dom)).not.toContain('Ada Byron');
    expect(evidence.text(event(typed.after.page).dom)).toContain('Ada Byron');
  });

  test("has the page's complaints at the step that brought them", () => {
    const own = complaintsOf(evidence).filter(({ seq }) =>
      step('Click button "Break"').complaints.includes(seq),
    );
    expect(own.map(({ kind, level, text }) => [kind, level, text.split('\n')[0]]).sort()).toEqual([
      ['exception', 'error', "Uncaught TypeError: Cannot read properties of null (reading 'total')"],
      ['failed_load', 'error', `GET ${site.origin}/gone failed: 404 Not Found`],
      ['message', 'warning', 'Low stock'],
    ]);
  });

  test('shows the page nothing of the recorder, and stores no password', () => {
    expect(seen.traces).toEqual([]);
    expect(seen.stored).not.toContain(PASSWORD);
    expect(seen.stored).not.toContain('reef-Knot');
  });
});

test.each(['full', 'light'])(
  'Puppeteer, key by key, has the same steps under %s capture',
  async (capture) => {
    const live = await start({ capture });
    const browser = await puppeteer.connect({ browserWSEndpoint: live.cdpWsUrl, defaultViewport: null });
    const [page] = await browser.pages();
    // Without the debugger, the recorder's scripts come a moment after the page.
    const recorded = () => capture === 'light' && new Promise((resolve) => setTimeout(resolve, 1000));
    const leaveBy = (act) => Promise.all([page.waitForNavigation(), act()]).then(recorded);
    await page.goto(site.origin).then(recorded);
    await page.click('#who');
    await page.type('#who', 'Al');
    await page.locator('#who').fill('Ada Byronx');
    await page.keyboard.press('Backspace');
    await page.type('#pass', PASSWORD);
    await page.select('#size', 'l');
    await page.click('#gift');
    await (await page.$('#photo')).uploadFile(PHOTO);
    await page.click('#note');
    await page.keyboard.type('By noon');
    await page.select('#host >>> select', 'Blue');
    await (await page.waitForFrame((frame) => frame.url().endsWith('/frame'))).click('#pay');
    await page.click('#send');
    await page.focus('#who');
    await page.keyboard.press('Enter');
    await page.click('#other', { count: 2 });
    await page.mouse.wheel({ deltaY: 40 });
    await leaveBy(() => page.click('#next'));
    await leaveBy(() => page.click('#again'));
    await page.reload().then(recorded);
    await leaveBy(() => page.click('#back'));
    await page.goForward().then(recorded);
    const { evidence } = await live.finish();
    expect(stepsOf(evidence).map(({ wording }) => wording)).toEqual(errand());
    expect(JSON.stringify(evidence.events)).not.toContain(PASSWORD.slice(0, 6));
  },
);

test("a page's own way back to another site is no step", async () => {
  const live = await start();
  const { page } = await live.playwright();
  await page.goto(site.origin);
  await page.goto(`${site.otherOrigin}/next`);
  await page.getByText('Back').click();
  await page.waitForURL(`${site.origin}/`, { waitUntil: 'commit' });
  await page.goForward({ waitUntil: 'commit' });
  const { evidence } = await live.finish();
  expect(stepsOf(evidence).map(({ wording }) => wording)).toEqual([
    `Go to ${site.origin}/`,
    `Go to ${site.otherOrigin}/next`,
    'Click button "Back"',
    `Go back or forward to ${site.otherOrigin}/next`,
  ]);
});
