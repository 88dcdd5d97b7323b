import browser from 'webextension-polyfill';
import { chromium } from './chromium.ts';

/** Clears the cookies and storage of these origins, and of no other. */
export async function clearOrigins(origins: string[]): Promise<void> {
  const [first, ...others] = origins;
  if (!first) return;
  const data = { cookies: true, indexedDB: true, localStorage: true, serviceWorkers: true };
  if (chromium)
    await chromium.browsingData.remove(
      { origins: [first, ...others] },
      { ...data, cacheStorage: true, cache: true },
    );
  else
    await browser.browsingData.remove({ hostnames: origins.map((origin) => new URL(origin).hostname) }, data);
}
