import type { OpenStep, PageWorld } from './page-world.ts';

/** Runs in each frame. It reports typing, keys, and what is chosen in lists and file fields. */
export function watchTyping(): void {
  const world: PageWorld = globalThis;
  const steps = world.tabwitnessSteps;
  if (!steps || steps.reportValue) return;
  const MODIFIERS = ['Control', 'Alt', 'Meta', 'Shift'] as const;
  const NO_KEY = /^(?:Control|Alt|AltGraph|Meta|Shift|\w+Lock|Dead|Process|Unidentified|)$/;
  const EDITS = /^(?:Backspace|Delete|Insert|ArrowLeft|ArrowRight|Home|End)$/;
  const NOT_TYPED = /^(?:hidden|checkbox|radio|submit|button|reset|image|file)$/;
  const KEYS_APART_MS = 2000;
  /** A step that waits to see what a key does, and the key if the page may yet take it for itself. */
  let pending: { step: OpenStep; key?: KeyboardEvent } | undefined;
  /** What was typed before an editor emptied its hidden field, as code editors do. */
  let taken = '';
  /** Clients and pages often announce a field's value again. */
  const reported = new WeakMap<Element, string>();

  const fieldOf = (target: Element): Element | undefined => {
    if (target instanceof HTMLInputElement) return NOT_TYPED.test(target.type) ? undefined : target;
    if (target instanceof HTMLTextAreaElement) return target;
    let editor = (target as HTMLElement).isContentEditable ? target : undefined;
    while (editor?.parentElement?.isContentEditable) editor = editor.parentElement;
    return editor;
  };
  const contentOf = (field: Element): string =>
    // biome-ignore lint/performance/useDomNodeTextContent: only this has an editor's line breaks.
    'value' in field ? String(field.value) : (field as HTMLElement).innerText.replace(/\n+$/, '');
  const isSecret = (field: Element | undefined): true | undefined =>
    (field && world.tabwitnessFields?.isSecret(field)) || undefined;
  /** Typing goes on in its step, and a click into the field was its start. */
  const stepFor = (field: Element): OpenStep => {
    const { open } = steps;
    const { kind, button, key } = open?.report ?? {};
    if (open?.element !== field || kind !== 'type') taken = '';
    if (open?.element === field && (kind === 'type' || (kind === 'click' && !button) || key?.length === 1))
      return open;
    return pending?.step.element === field ? pending.step : steps.prepare(field);
  };
  const reportTyping = (step: OpenStep, text: string | undefined, scripted?: true): void => {
    const undone = { key: undefined, count: undefined, point: undefined, modifiers: undefined };
    steps.report(step, { ...undone, kind: 'type', text, secret: isSecret(step.element), scripted });
  };
  const isCharacter = (event: KeyboardEvent): boolean =>
    [...event.key].length === 1 &&
    (!(event.ctrlKey || event.metaKey || event.altKey) || event.getModifierState('AltGraph'));

  /** A key that went into no field. Characters in a row are typing, so that a secret among them can be found. */
  const reportKey = (event: KeyboardEvent, step: OpenStep): void => {
    const { open } = steps;
    const { kind, key, text, modifiers: pressed, at = 0, duration_ms = 0 } = open?.report ?? {};
    const earlier = kind === 'type' ? text : !pressed && key && [...key].length === 1 ? key : undefined;
    const goesOn = open && open.element === step.element && Date.now() - at - duration_ms < KEYS_APART_MS;
    const modifiers = isCharacter(event) ? [] : MODIFIERS.filter((each) => event.getModifierState(each));
    if (isCharacter(event) && goesOn && (earlier || kind === 'type'))
      reportTyping(open, earlier && earlier + event.key);
    else if (isCharacter(event) && isSecret(step.element)) reportTyping(step, event.key);
    else
      steps.report(step, {
        kind: 'press',
        key: event.key === ' ' ? 'Space' : event.key,
        modifiers: modifiers.length > 0 ? modifiers : undefined,
        scripted: !event.isTrusted || undefined,
      });
  };
  const settleKey = (): void => {
    const { step, key } = pending ?? {};
    if (!step || !key?.defaultPrevented) return;
    pending = undefined;
    // A masked field takes the key and writes its value itself. A terminal's stays empty.
    const content = step.element && isCharacter(key) ? contentOf(step.element) : '';
    if (content) reportTyping(step, content);
    else reportKey(key, step === steps.open && key.key === 'Enter' ? steps.prepare(step.element) : step);
  };

  steps.reportValue = (field) => reportTyping(stepFor(field), contentOf(field));
  steps.on('keydown', (event: KeyboardEvent, target) => {
    settleKey();
    pending = undefined;
    const { key = '', isTrusted, isComposing, repeat, ctrlKey, metaKey } = event;
    if (NO_KEY.test(key) || isComposing || (!isTrusted && isCharacter(event))) return;
    const field = fieldOf(target);
    const isShortcut = ctrlKey || metaKey;
    const hasLines = field && field.localName !== 'input';
    if (field && isTrusted && (isCharacter(event) || (hasLines && key === 'Enter' && !isShortcut))) {
      pending = { step: stepFor(field), key: event };
      setTimeout(settleKey);
      return;
    }
    const isChoice = target.localName === 'select' || (target as HTMLInputElement).type === 'range';
    const edits =
      EDITS.test(key) || (isShortcut && /^[acvxyz]$/i.test(key)) || (hasLines && /^Arrow/.test(key));
    if (repeat || (field && edits) || (isChoice && !isShortcut && !/^(?:Tab|Escape)$/.test(key))) return;
    reportKey(event, steps.prepare(field ?? target));
  });
  steps.on('keyup beforeunload', settleKey);
  steps.on('beforeinput', (event: InputEvent, target) => {
    const field = fieldOf(target);
    // Enter in a field of one line sends its form.
    if (!field || (field.localName === 'input' && event.inputType === 'insertLineBreak')) return;
    const step = stepFor(field);
    pending = { step };
    if (
      step.report.kind === 'type' &&
      event.isTrusted &&
      contentOf(field) === '' &&
      field.localName === 'textarea'
    )
      taken = step.report.text ?? '';
    // Rich editors take the input and write it themselves.
    setTimeout(() => {
      if (event.defaultPrevented && pending?.step === step) reportTyping(step, contentOf(field));
    });
  });
  steps.on('input change', (event, target) => {
    const scripted = !event.isTrusted || undefined;
    const { open } = steps;
    const field = fieldOf(target);
    if (target instanceof HTMLSelectElement) {
      const options = Array.from(target.selectedOptions, ({ label, value }) => ({ label, value }));
      const isSame = JSON.stringify(options) === JSON.stringify(open?.report.options);
      // Arrow keys pass through other options on the way.
      const goesOn = open?.element === target && open.report.kind === 'select' && (isSame || !scripted);
      if (!(goesOn && isSame))
        steps.report(goesOn ? open : steps.prepare(target), { kind: 'select', options, scripted });
    } else if (target instanceof HTMLInputElement && target.type === 'file') {
      const files = Array.from(target.files ?? [], ({ name }) => name);
      const isSame = open?.element === target && String(open.report.files) === String(files);
      if (event.type === 'input' || !isSame)
        steps.report(steps.prepare(target), { kind: 'upload', files, scripted });
    } else if (field) {
      if (scripted ? reported.get(field) === contentOf(field) : event.type === 'change') return;
      const step = stepFor(field);
      pending = undefined;
      reported.set(field, contentOf(field));
      reportTyping(step, taken + contentOf(field), scripted);
    } else if (event instanceof InputEvent && event.isTrusted && !(target instanceof HTMLInputElement)) {
      // The field is in a closed shadow root, and may be a password's.
      reportTyping(stepFor(target), undefined);
    }
  });
  steps.on('focusout', (_, target) => {
    if (steps.open?.element === target && steps.open.report.kind !== 'click') steps.open = undefined;
  });
}
