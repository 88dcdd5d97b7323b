import { z } from 'zod';
import { within } from '../../shared/time-limit.ts';
import { askFrame, type Frame, framesOf, topFrameOf } from '../browser/relay/ask-frames.ts';
import type { Target } from '../browser/relay/target.ts';
import { Choice } from './messages.ts';

/** A busy page must not hold a person's click up. */
const ANSWER_MS = 1000;
const IN_A_FRAME = 'in a frame';

const POINTED_AT = `(root) => [...root.querySelectorAll(':hover')].at(-1)`;
const FOCUSED = '(root) => root.activeElement';

/** Runs `body` on the innermost element that `pick` gives, through open shadow roots. */
const onElement = (pick: string, body: string): string => `(() => {
  const pick = ${pick};
  let element = pick(document);
  while (element?.shadowRoot && pick(element.shadowRoot)) element = pick(element.shadowRoot);
  if (element?.matches('iframe, frame')) return '${IN_A_FRAME}';
  ${body}
})()`;

const LIST_CHOICES = `
  const select = element?.closest('select');
  if (!select || select.matches(':disabled') || select.multiple || select.size > 1) return null;
  if (getComputedStyle(select).appearance === 'base-select') return null;
  select.focus();
  globalThis.tabwitnessDropdown = select;
  return [...select.options].filter((option) => !option.hidden).map((option) => ({
    index: option.index,
    label: option.label,
    group: option.closest('optgroup')?.label ?? '',
    disabled: option.matches(':disabled'),
    selected: option.selected,
  }));`;

const READ_SELECTION = `
  if (element?.type === 'password') return null;
  const text = element?.value?.slice?.(element.selectionStart ?? 0, element.selectionEnd ?? 0) || String(getSelection());
  return text ? { text } : null;`;

export interface Dropdown {
  choices: Choice[];
  choose(index: number): Promise<unknown>;
}

/** The browser draws a dropdown's list outside the page, where no picture shows it, so the viewer draws its own. */
export async function findDropdown(tab: Target, by: 'pointer' | 'focus'): Promise<Dropdown | undefined> {
  const expression = onElement(by === 'pointer' ? POINTED_AT : FOCUSED, LIST_CHOICES);
  const found = await within(ANSWER_MS, find(tab, expression, z.array(Choice)));
  return found && { choices: found.value, choose: (index) => askFrame(found.frame, choosing(index)) };
}

export async function readSelection(tab: Target): Promise<string | undefined> {
  const expression = onElement(FOCUSED, READ_SELECTION);
  return (await within(ANSWER_MS, find(tab, expression, z.object({ text: z.string() }))))?.value.text;
}

function choosing(index: number): string {
  return `{
    const select = globalThis.tabwitnessDropdown;
    if (select?.options[${index}]?.matches(':enabled') && select.selectedIndex !== ${index}) {
      select.selectedIndex = ${index};
      select.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
      select.dispatchEvent(new Event('change', { bubbles: true }));
    }
  }`;
}

async function find<T>(
  tab: Target,
  expression: string,
  shape: z.ZodType<T>,
): Promise<{ frame: Frame; value: T } | undefined> {
  const ask = async (frame: Frame): Promise<{ frame: Frame; answer: unknown }> => ({
    frame,
    answer: await askFrame(frame, expression),
  });
  const top = await ask(topFrameOf(tab));
  const answers = top.answer === IN_A_FRAME ? await Promise.all((await framesOf(tab)).map(ask)) : [top];
  for (const { frame, answer } of answers) {
    const { data: value } = shape.safeParse(answer);
    if (value) return { frame, value };
  }
  return undefined;
}
