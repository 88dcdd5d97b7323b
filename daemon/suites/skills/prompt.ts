export function fillPrompt(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    if (values[name] === undefined) throw new Error(`The prompt names {${name}}, which has no value.`);
    return String(values[name]);
  });
}

/** In words and never rounded down, so that a product that waits this long has waited long enough. */
export function spellDuration(ms: number): string {
  const [count, unit] = ms % 60_000 === 0 ? [ms / 60_000, 'minute'] : [Math.ceil(ms / 1000), 'second'];
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}
