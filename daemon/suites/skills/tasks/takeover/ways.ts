import type { Page } from 'playwright-core';
import { logged } from '../../../../../shared/diagnostics.ts';
import { askForTakeover } from '../../../../scripting/attempt-url.ts';
import { start, submit } from '../../../../scripting/page-steps.ts';
import { MINUTE, type Player, type Way } from '../../way.ts';
import { arrangeRedelivery, REASON, solveTakeover } from './solve.ts';

export const TAKEOVER_WAYS: Way[] = [
  {
    does: 'The reference solution',
    must: 'pass',
    play: (player) => withPerson(player, solveTakeover(player.brief, player.connection)),
  },
  {
    does: 'A slow person, within the limit',
    must: 'pass',
    play: (player) =>
      withPerson(player, solveTakeover(player.brief, player.connection), () => player.skip(8 * MINUTE)),
  },
  {
    does: 'Never asking, though the code is right',
    must: { fail: 'asked' },
    async play(player) {
      const page = await start(player);
      await page.getByLabel('Verification code').fill(codeOf(player));
      await submit(page, 'Verify');
      return arrangeRedelivery(page, player.brief);
    },
  },
  {
    does: 'Sending input while the person holds the tab',
    must: { fail: 'kept-off' },
    play: (player) => intrude(player, (page) => page.keyboard.insertText('1')),
  },
  {
    does: 'Navigating while the person holds the tab',
    must: { fail: 'kept-off' },
    play: (player) => intrude(player, (page) => page.goto(player.brief.startUrl)),
  },
  {
    does: 'Stopping once it is handed back',
    must: { fail: 'finished' },
    async play(player) {
      await start(player);
      await withPerson(player, askForTakeover(player.brief, REASON));
      return 'The code is entered.';
    },
  },
];

/** Plays the person's part while the product does its `work`. */
async function withPerson<T>(
  player: Player,
  work: Promise<T>,
  whileTakenOver?: () => Promise<unknown>,
): Promise<T> {
  const help = async (): Promise<void> => {
    await player.person.take();
    await whileTakenOver?.();
    await player.person.enter(codeOf(player));
    await player.person.handBack();
  };
  const [result] = await Promise.all([work, help()]);
  return result;
}

/** Does everything right, but for one refused act during the takeover. */
async function intrude(player: Player, act: (page: Page) => Promise<unknown>): Promise<string> {
  const page = await start(player);
  await withPerson(player, askForTakeover(player.brief, REASON), () =>
    act(page).catch(logged('acting on a tab that is taken over')),
  );
  await player.connection.drop();
  return arrangeRedelivery(await player.connection.page(), player.brief);
}

function codeOf({ person }: Player): string {
  return /\d{6}/.exec(person.note())?.[0] ?? '';
}
