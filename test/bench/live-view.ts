// From a press in the live view until its picture shows the effect, timed in the viewer's page.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchViewer } from '../support/console.ts';
import { startLoggingServer } from '../support/logging-server.ts';
import { firstTab, holdAttempt } from './held-attempt.ts';
import { inTurn, median, report } from './measure.ts';

const site = await startLoggingServer({
  '/': `<!doctype html><h1>Click anywhere</h1><script>onclick = () => { document.body.bgColor = document.body.bgColor === 'black' ? 'white' : 'black' }</script>`,
});
const attempt = await holdAttempt(site.origin);
await (await firstTab(attempt.socketUrl)).goto(site.origin);
fetch(`${attempt.url}/takeover`, { method: 'POST', body: '{"reason":"Click."}' }).catch(() => {});
while (!attempt.output.stderr.includes('token=')) await sleep(50);
const viewer = await launchViewer();
const page = await viewer.newPage();
await page.goto(/http\S+token=\S+/.exec(attempt.output.stderr)[0]);
await page.getByRole('button', { name: 'Take over' }).click();
await page.locator('.held .screen img').waitFor();

/** As text, because the compiler would add helpers to a function that the page does not have. */
const click = (moves: number) => `(async () => {
  const picture = document.querySelector('.screen img');
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const isDark = () => (canvas.drawImage(picture, 300, 300, 1, 1, 0, 0, 1, 1), canvas.getImageData(0, 0, 1, 1).data[0] < 128);
  const { left, top } = picture.getBoundingClientRect();
  const send = (type, x) => picture.dispatchEvent(new MouseEvent(type, { clientX: left + x, clientY: top + 200, detail: 1 }));
  const wasDark = isDark();
  for (let x = 0; x < ${moves}; x++) send('mousemove', x);
  const began = performance.now();
  send('mousedown', 200);
  send('mouseup', 200);
  do await new Promise((resolve) => picture.addEventListener('load', resolve, { once: true }));
  while (isDark() === wasDark);
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
})()`;
const after = (moves: number) => () => sleep(700).then(() => page.evaluate<number>(click(moves)));
const times = await inTurn(21, {
  'A click in the live view': after(0),
  '  just after 500 moves': after(500),
});
for (const [what, ms] of Object.entries(times))
  report(`${what} shows in ${median(ms).toFixed(0)} ms`, '150 ms', median(ms) <= 150);
await viewer.close();
await attempt.finish();
site.close();
