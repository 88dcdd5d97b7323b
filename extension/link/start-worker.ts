import { deferred } from '../../shared/deferred.ts';
import { Attempts } from '../tabs/attempts.ts';
import { listenToBrowser } from '../tabs/browser-events.ts';
import { setBusy } from '../tabs/hold.ts';
import { findAddress } from './address.ts';
import { introduce } from './identity.ts';
import { Link } from './link.ts';
import { Outbox } from './outbox.ts';

/** How long the browser's events wait for a daemon that may have attempts to take up again. */
const RESUME_MS = 10_000;

/** Joins the link, the outbox and the attempts. The daemon tells a restarted worker what it was doing. */
export async function startWorker(): Promise<{ link: Link; attempts: Attempts }> {
  const resumed = deferred<Attempts>();
  listenToBrowser(resumed.promise);

  const [hello, outbox] = await Promise.all([introduce(), Outbox.open(), setBusy(false)]);
  const attempts = new Attempts({
    life: hello.life,
    outbox,
    notify: (id, notice) => link.notify(id, notice),
  });
  let awaited = new Set<string>();
  const settle = (id: string): void => {
    awaited.delete(id);
    if (awaited.size === 0) resumed.resolve(attempts);
  };
  const link: Link = new Link({
    hello,
    outbox,
    findAddress,
    onCommand: (command) => {
      const result = attempts.run(command);
      return command.name === 'open' ? result.finally(() => settle(command.attempt)) : result;
    },
    onWelcome: (ids) => {
      awaited = new Set(ids);
      settle('');
      attempts.keepOnly(ids).catch(() => {});
    },
  });
  setTimeout(() => resumed.resolve(attempts), RESUME_MS);
  await link.connect();
  return { link, attempts };
}
