// How long the console takes to open a large run and a large attempt, in real Chromium.
import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { dirname, join } from 'node:path';
import { launchViewer, serveConsole } from '../support/console.ts';
import { pageEvent, requestEvent, storedRun } from '../support/stored-run.ts';

const ATTEMPTS = 5000;
const EVENTS = 100_000;
const ROUNDS = 5;
const TARGET_MS = 2000;

const browser = await launchViewer();
const screenshot = await (await browser.newPage()).screenshot({ type: 'jpeg' });

const outcomes = (task) =>
  Array.from({ length: 5 }, (_, repeat) => ((task + repeat) % 7 ? 'passed' : 'failed'));
const batch = await storedRun(
  Object.fromEntries(Array.from({ length: ATTEMPTS / 5 }, (_, task) => [`task-${task}`, outcomes(task)])),
);

// Nine in ten are requests with a dozen headers; the rest are inputs and pages.
const headers = Array.from({ length: 6 }, (_, index) => ({
  name: `x-header-${index}`,
  value: 'some ordinary value',
}));
const events = Array.from({ length: EVENTS }, (_, index) => {
  const t = index * 20;
  if (index % 100 === 0) return pageEvent(t, `Page ${index}`, { screenshot });
  if (index % 10 === 0) return { t, type: 'action', tab: 'tab-1', what: 'click' };
  return requestEvent(t, 'GET', `http://shop.test/api/items/${index}`, {
    headers,
    answer: `{"item":${index}}`,
  });
});
const long = await storedRun({ long: { outcome: 'failed', ms: EVENTS * 20, events } });
events.length = 0;

/** Wall time, and the CPU time of this process, which holds the console's routes. */
function stopwatch() {
  const [began, cpu] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(cpu);
    return { wall: performance.now() - began, cpu: (user + system) / 1000 };
  };
}

/** From navigation until each selector shows, with a new page and a console that has read nothing yet. */
async function timeOpening(run, path, selectors) {
  const site = await serveConsole();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const cdp = await browser.newBrowserCDPSession();
  const browserCpu = async () =>
    (await cdp.send('SystemInfo.getProcessInfo')).processInfo.reduce(
      (ms, { cpuTime }) => ms + cpuTime * 1000,
      0,
    );
  const cpuBefore = await browserCpu();
  const elapsed = stopwatch();
  await page.goto(site.show(run) + path, { waitUntil: 'commit' });
  const times = [];
  for (const selector of selectors) {
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector, { timeout: 120_000 });
    const { wall, cpu } = elapsed();
    times.push({ wall, cpu: cpu + (await browserCpu()) - cpuBefore });
  }
  await page.close();
  site.close();
  return times;
}

/** The floor: reading the same files and parsing their JSON. */
function timeParsing(run, name, split) {
  const elapsed = stopwatch();
  for (const { dir } of run.file.plan) {
    for (const json of split(readFileSync(join(run.dir, dir, name), 'utf8'))) JSON.parse(json);
  }
  return elapsed();
}

async function measure(title, names, round) {
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  console.log(
    `${title} (median of ${ROUNDS}; load ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores)`,
  );
  for (const [index, name] of names.entries()) {
    const median = (kind) =>
      Math.round(rounds.map((times) => times[index][kind]).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
    const target =
      index === 0 ? `; target ${TARGET_MS} ms ${median('wall') < TARGET_MS ? 'met' : 'MISSED'}` : '';
    console.log(
      `  ${name}: ${median('wall')} ms (${median('cpu')} ms of CPU, the browser's included)${target}`,
    );
  }
}

await measure(`A run of ${ATTEMPTS} attempts`, ['open', 'floor'], async () => [
  ...(await timeOpening(batch, '', ['.cell'])),
  timeParsing(batch, 'verdict.json', (text) => [text]),
]);
await measure(`An attempt of ${EVENTS} events`, ['open', 'checked', 'floor'], async () => [
  ...(await timeOpening(long, '/attempts/long-1', ['.steps .line', '.tabs .small'])),
  timeParsing(long, 'events.jsonl', (text) => text.trimEnd().split('\n')),
]);

await browser.close();
for (const run of [batch, long]) rmSync(dirname(run.dir), { recursive: true });
