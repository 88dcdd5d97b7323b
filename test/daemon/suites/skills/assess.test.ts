import { expect, it } from 'vitest';
import { assess } from '../../../../daemon/suites/skills/selfcheck/assess.ts';

it.each([
  ['pass', 'passed', { waited: true }, 'ok'],
  ['pass', 'failed', { waited: false }, 'fault'],
  [{ fail: 'waited' }, 'failed', { read: true, waited: false, filed: false }, 'ok'],
  [{ fail: 'waited' }, 'passed', { waited: true }, 'fault'],
  [{ fail: 'waited' }, 'failed', { read: false, waited: false }, 'fault'],
  [{ fail: 'waited' }, 'unknown', { waited: null }, 'fault'],
  [{ beUnknown: 'waited' }, 'unknown', { waited: null }, 'ok'],
  [{ beUnknown: 'waited' }, 'unknown', {}, 'fault'],
])('selfcheck takes a way that must %j, and is %s with %j, as %s', (must, outcome, held, status) => {
  const checks = Object.entries(held).map(([id, held]) => ({ id, held }));
  expect(assess({ must }, { outcome, checks, reason: '' }).status).toBe(status);
});
