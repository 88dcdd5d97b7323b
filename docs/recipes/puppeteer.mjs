import puppeteer from 'puppeteer-core';
import { askForPerson } from './attempt.mjs';

const browserWSEndpoint = process.env.TABWITNESS_CDP_WS_URL;
const browser = await puppeteer.connect({ browserWSEndpoint, defaultViewport: null });
const [page] = await browser.pages();
await page.goto(process.env.TABWITNESS_START_URL);

// Your agent goes here, with process.env.TABWITNESS_PROMPT as its task.
if (await page.$('input[type=password]')) await askForPerson('Please log in.');
console.log(await page.$eval('h1', (heading) => heading.textContent));

await browser.disconnect();
