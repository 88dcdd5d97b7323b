import browser from 'webextension-polyfill';
import { Address, LAUNCH_FILE } from '../../shared/protocol/messages.ts';

/** The key in `storage.local` under which pairing keeps the daemon's address. */
export const PAIRING_KEY = 'pairing';

/** Where the daemon is: as the launcher wrote it, or else as it was paired. */
export async function findAddress(): Promise<Address | undefined> {
  const launched: unknown = await fetch(browser.runtime.getURL(LAUNCH_FILE))
    .then((response) => response.json())
    .catch(() => undefined);
  return Address.safeParse(launched ?? (await browser.storage.local.get(PAIRING_KEY))[PAIRING_KEY]).data;
}
