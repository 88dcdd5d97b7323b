import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Choices } from '../../views.ts';
import { useAction, useData } from '../data.ts';
import { Link, navigate, useTitle } from '../navigation.tsx';
import { Loaded, Problem } from '../parts/loaded.tsx';

export function StartPage(): JSX.Element {
  useTitle('Start a run');
  return (
    <div class="column slim">
      <nav class="crumbs" aria-label="Breadcrumbs">
        <Link href="/">Runs</Link>
      </nav>
      <div class="heading">
        <h1>Start a run</h1>
      </div>
      <Loaded data={useData<Choices>('/choices')}>{(choices) => <StartForm {...choices} />}</Loaded>
    </div>
  );
}

function StartForm({ suites, products, browsers, cwd }: Choices): JSX.Element {
  const [suite, setSuite] = useState(suites[0]?.name ?? '');
  const { send, busy, error } = useAction();
  const flags = suites.find(({ name }) => name === suite)?.flags ?? [];

  const start = async (event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const isSwitch = (name: string): boolean => flags.some(([flag]) => flag === name);
    const given = [...form].filter(([, value]) => value !== '');
    const started = await send<{ key: string }>('/runs', {
      ...Object.fromEntries(given),
      headed: form.has('headed'),
      flags: Object.fromEntries(
        given
          .filter(([name]) => name.startsWith('--'))
          .map(([name, value]) => [name, isSwitch(name) || value]),
      ),
    });
    if (started) navigate(`/runs/${started.key}`);
  };
  return (
    <form class="panel start" onSubmit={start}>
      <Choice
        label="Suite"
        name="target"
        options={suites.map(({ name }) => name)}
        other="A task file or folder"
        onChoose={setSuite}
      />
      {flags.map(([flag, hint]) => {
        const name = /--[\w-]+/.exec(flag)?.[0] ?? flag;
        return (
          <Field key={flag} label={name} hint={hint.replace(`${suite}: `, '')}>
            {flag.includes('<') ? <input name={name} /> : <input name={name} type="checkbox" />}
          </Field>
        );
      })}
      <Choice label="Product" name="product" options={products} other="A product description file" />
      <Choice label="Browser" name="browser" options={browsers} other="A CDP URL, or paired:NAME" />
      <Field label="Tasks" hint="Ids, with commas between them. Leave it empty for all.">
        <input name="tasks" />
      </Field>
      <div class="pair">
        <Field label="Repeats">
          <input name="repeat" type="number" min="1" placeholder="1" />
        </Field>
        <Field label="Attempts at once">
          <input name="concurrency" type="number" min="1" placeholder="1" />
        </Field>
      </div>
      <Field label="Show the launched browser's window">
        <input name="headed" type="checkbox" />
      </Field>
      <Problem text={error} />
      <div class="submit">
        <button type="submit" class="primary" disabled={busy}>
          {busy ? 'Starting…' : 'Start'}
        </button>
        <span class="small">Relative paths start at {cwd}</span>
      </div>
    </form>
  );
}

interface ChoiceProps {
  label: string;
  name: string;
  options: string[];
  /** What may be typed instead. */
  other: string;
  onChoose?(option: string): void;
}

function Choice({ label, name, options, other, onChoose }: ChoiceProps): JSX.Element {
  const [chosen, setChosen] = useState(options[0] ?? '');
  const choose = ({ currentTarget: { value } }: { currentTarget: HTMLSelectElement }): void => {
    setChosen(value);
    onChoose?.(value);
  };
  return (
    <div>
      <Field label={label}>
        <select name={chosen ? name : undefined} value={chosen} onChange={choose}>
          {options.map((option) => (
            <option key={option}>{option}</option>
          ))}
          <option value="">{other}…</option>
        </select>
      </Field>
      {!chosen && <input name={name} required aria-label={other} placeholder={other} />}
    </div>
  );
}

function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label>
      <span>{label}</span>
      {children}
      {hint && <span class="small">{hint}</span>}
    </label>
  );
}
