import type { Page } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import { startCli } from './cli.ts';
import { PATIENTLY } from './live-attempt.ts';

/** A person at the live view, who has only the picture, a mouse and a keyboard. Places are the tab's own pixels. */
export function personAt(page: Page) {
  const picture = page.getByAltText("The attempt's tab");
  const onPicture = async (x: number, y: number): Promise<[number, number]> => {
    const box = await picture.boundingBox();
    const width = Number(
      await picture.evaluate((img) => img.parentElement.style.getPropertyValue('--width')),
    );
    return [box.x + (x * box.width) / width, box.y + (y * box.width) / width];
  };
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  return {
    picture,
    onPicture,
    press,
    click: async (x: number, y: number) => page.mouse.click(...(await onPicture(x, y))),
    isAt: (url: string) =>
      vi.waitUntil(async () => (await page.getByLabel('Address').inputValue()).includes(url), PATIENTLY),
    /** With TABWITNESS_PICTURES set to a folder, saves the page as the docs show it. */
    async takePicture(name: string) {
      const dir = process.env.TABWITNESS_PICTURES;
      for (const colorScheme of dir ? (['dark', 'light'] as const) : []) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: `${dir}/${name}-${colorScheme}.png` });
      }
    },
    async take() {
      await press('Take over');
      await page.getByRole('heading', { name: 'You hold the tab' }).waitFor();
      await picture.waitFor();
    },
  };
}

/** Starts `run`, and opens the link that it prints when the product asks for a person. */
export async function runUntilAsked(page: Page, args: string[], cwd: string) {
  const { output, done, child } = startCli(['run', ...args, '--out', 'out'], { cwd });
  onTestFinished(() => void child.kill());
  const link = await vi.waitUntil(() => {
    if (child.exitCode !== null) throw new Error(output.stdout + output.stderr);
    return /Take over within .* at (\S+)/.exec(output.stderr)?.[1];
  }, PATIENTLY);
  await page.goto(link);
  return { done, person: personAt(page) };
}
