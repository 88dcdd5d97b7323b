import { describe, expect, test } from 'vitest';
import { describeStep } from '../../../shared/evidence/describe-step.ts';
import { complaintsOf } from '../../../shared/evidence/steps/complaints.ts';
import { stepsOf } from '../../../shared/evidence/steps/steps.ts';
import { body, SITE, stage } from '../../support/staged-evidence.ts';

const target = (role, name) => ({ role, name, selector: '#it' });
const SAVE = target('button', 'Save');
let ids = 0;
const act = (staged, kind, fields = {}) => staged.add('step', { id: `s${ids++}`, kind, ...fields });
const wordings = (evidence) => stepsOf(evidence).map(({ wording }) => wording);
const NO_PICTURE = { screenshot: { missing: 'too fast' } };

test.each([
  [{ kind: 'click', target: SAVE }, 'Click button "Save"'],
  [{ kind: 'click', count: 2, target: { ...target('generic', ''), text: 'Row' } }, 'Double-click "Row"'],
  [{ kind: 'click', checked: false, target: target('checkbox', 'Pin') }, 'Uncheck checkbox "Pin"'],
  [{ kind: 'type', text: 'a\nb', target: target('textbox', '') }, 'Type "a b" into textbox (#it)'],
  [{ kind: 'type', text: '', target: target('textbox', 'Title') }, 'Clear textbox "Title"'],
  [{ kind: 'type', text: 'REDACTED-x', secret: true }, 'Type a secret'],
  [{ kind: 'type', text: '😀'.repeat(81) }, `Type "${'😀'.repeat(80)}…"`],
  [{ kind: 'press', key: 's', modifiers: ['Control'] }, 'Press Control+s'],
  [{ kind: 'scroll', by_pixels: { x: 2, y: -90 } }, 'Scroll up'],
  [{ kind: 'resize', size: { width: 390, height: 844 } }, 'Resize to 390 × 844'],
])('%j reads as %s', (deed, wording) => {
  expect(describeStep(deed)).toBe(wording);
});

test('a later event supersedes one with its id', () => {
  const staged = stage();
  act(staged, 'click', { id: 'one', target: target('textbox', 'Title') });
  act(staged, 'type', { id: 'one', target: target('textbox', 'Title'), text: body('Ferry') });
  expect(wordings(staged.end())).toEqual(['Type "Ferry" into textbox "Title"']);
});

test("evidence with no steps has the relay's actions for them", () => {
  const staged = stage()
    .add('action', { what: 'connect' })
    .add('action', { what: 'navigate' })
    .visit('/', 'Hi');
  staged.add('action', { what: 'click at 640, 200' }).add('action', { what: 'type text' });
  const steps = stepsOf(staged.add('action', { what: 'press Enter' }).end());
  expect(steps.map(({ wording }) => wording)).toEqual([
    'Go to http://app.test/',
    'Click at 640, 200',
    'Type text',
    'Press Enter',
  ]);
  expect(steps[1].before.point).toEqual({ x: 0.5, y: 0.25 });
});

test('what the relay and the page both saw is one step', () => {
  const size = { width: 400, height: 800 };
  const staged = stage().add('action', { kind: 'resize', size, what: '' });
  act(staged, 'resize', { size }).add('action', { kind: 'click', what: '' });
  act(staged, 'click', { target: SAVE }).wait(9000);
  act(staged, 'resize', { size: { width: 900, height: 700 } });
  expect(wordings(staged.end())).toEqual([
    'Resize to 400 × 800',
    'Click button "Save"',
    'Resize to 900 × 700',
  ]);
});

test("a takeover's steps are a person's, and the page's own clicks meanwhile are none", () => {
  const staged = stage().takeover((held) => act(act(held, 'click'), 'click', { scripted: true }));
  const steps = stepsOf(act(staged, 'click', { scripted: true }).end());
  expect(steps.map(({ by }) => by)).toEqual(['person', 'product']);
});

describe('going back after a click', () => {
  const command = (staged, kind) => staged.add('action', { kind, what: '' });
  const back = (staged, fields = {}) => act(staged, 'navigate', { how: 'history', url: SITE, ...fields });

  test.each([
    ['the page answers the click with it', back, 0],
    [
      'the page does, and the product goes forward',
      (staged) => back(command(back(staged).wait(90), 'history')),
      1,
    ],
    ['the product asks for it', (staged) => back(command(staged, 'history')), 1],
    [
      'the product asks, and clicks again at once',
      (staged) => command(back(command(staged, 'history')), 'click'),
      1,
    ],
    ["the product's command is dated just after it", (staged) => command(back(staged), 'history'), 1],
    ["the product's script does it", (staged) => back(staged, { scripted: true }), 1],
    ['a person has taken over', (staged) => staged.takeover(back), 1],
    ['it comes long after', (staged) => back(staged.wait(6000)), 1],
  ])('where %s', (_, goOn, steps) => {
    const staged = act(command(stage(), 'click'), 'click', { target: SAVE });
    expect(stepsOf(goOn(staged).end()).filter(({ how }) => how === 'history')).toHaveLength(steps);
  });

  test('is a step of a product that does not use the relay', () => {
    expect(wordings(back(act(stage(), 'click', { target: SAVE })).end())).toHaveLength(2);
  });
});

describe('around a step', () => {
  const box = { x: 128, y: 80, width: 64, height: 40 };

  test('are the pages before and after, and the requests and complaints until the next', () => {
    const staged = stage().visit('/', 'Form');
    act(staged, 'click', { target: SAVE, box }).request('POST', '/notes', { status: 500 }).page('/', 'Sorry');
    act(staged, 'press', { key: 'Escape' }).wait(20_000).request('GET', '/poll');
    const evidence = staged.end();
    const [form, sorry] = evidence.all('page').map(({ seq }) => seq);
    const post = evidence.requests()[1].seq;
    expect(stepsOf(evidence)).toMatchObject([
      {
        before: {
          page: form,
          picture: form,
          steps_away: 0,
          box: { x: 0.1, y: 0.1, width: 0.05, height: 0.05 },
        },
        after: { page: sorry, picture: sorry, steps_away: 0 },
        requests: [post],
        complaints: [post],
      },
      { before: { page: sorry }, after: { page: sorry, picture: sorry }, requests: [] },
    ]);
    expect(complaintsOf(evidence)).toMatchObject([{ text: 'POST http://app.test/notes failed: 500' }]);
  });

  test('one that was heard of late owns its requests, and not the pages and messages that were heard first', () => {
    const staged = stage().visit('/', 'Form');
    act(staged, 'press', { key: 'Enter' }).wait(2000).request('PUT', '/notes/1').page('/', 'Tagged');
    staged.add('console', { kind: 'message', level: 'info', text: 'tagged' });
    const evidence = act(staged, 'click', { late_ms: 500 }).page('/', 'Saved').end();
    const [, tagged, saved] = evidence.all('page').map(({ seq }) => seq);
    expect(stepsOf(evidence)).toMatchObject([
      { requests: [], after: { page: tagged }, complaints: [evidence.last('console').seq] },
      { requests: [evidence.requests()[1].seq], before: { page: tagged }, after: { page: saved } },
    ]);
  });

  test('a picture that several steps share says how far away it is', () => {
    const staged = stage().visit('/', 'One');
    act(staged, 'click').page('/', 'Two', NO_PICTURE);
    act(staged, 'click').page('/', 'Three');
    const evidence = staged.end();
    const [one, two, three] = evidence.all('page').map(({ seq }) => seq);
    expect(stepsOf(evidence)).toMatchObject([
      { after: { page: two, picture: three, steps_away: 1 } },
      { before: { page: two, picture: one, steps_away: 1 }, after: { picture: three, steps_away: 0 } },
    ]);
  });

  test('the mark follows scrolling, and is on no picture of another document', () => {
    const view = (y) => ({ view: { x: 0, y, width: 1280, height: 800 } });
    const staged = stage().visit('/').page('/', 'Top', view(0));
    act(staged, 'click', { box, scrolled: { x: 0, y: 400 } });
    act(staged, 'click', { box, scrolled: { x: 0, y: 4000 } }).visit('/next', 'Next');
    const [near, far] = stepsOf(staged.end());
    expect(near.before.box.y).toBe(0.6);
    expect([far.before.box, far.after.box]).toEqual([undefined, undefined]);
  });
});
