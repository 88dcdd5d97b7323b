import { chromium } from 'playwright-core';
import { askForPerson } from './attempt.mjs';

const browser = await chromium.connectOverCDP(process.env.TABWITNESS_CDP_URL);
const [page] = browser.contexts()[0].pages();
await page.goto(process.env.TABWITNESS_START_URL);

// Your agent goes here, with process.env.TABWITNESS_PROMPT as its task.
if (await page.locator('input[type=password]').isVisible()) await askForPerson('Please log in.');
console.log(await page.locator('h1').textContent());

await browser.close();
