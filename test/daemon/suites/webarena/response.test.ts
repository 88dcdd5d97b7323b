import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluateWebArena } from '../../../../daemon/api.ts';
import { bothModes, CONFIG, ERROR, FAIL, FALSE_FAIL, FALSE_PASS, fakeTask, PASS, reply } from './fakes.ts';

const answer = (items: object, expected: unknown, json: string) =>
  bothModes(fakeTask({ items, data: [expected] }), reply('RETRIEVE', `[${json}]`));

describe('data types', () => {
  it.each([
    ['string', 'Café™ A-B', '"  cafe a b. "', PASS],
    ['string', '1-2', '"1\\u22122"', PASS],
    ['string', '5 EUR', '"5 €"', PASS],
    ['string', '2', '2', PASS],
    ['string', '2', '2.0', FAIL],
    ['string', '12345678901234567890', '12345678901234567890', PASS],
    ['string', '1e+16', '1e16', PASS],
    ['string', '0', '0', FAIL],
    ['string', "{'a': True, 'b': None}", '{"a": true, "b": null}', PASS],
    ['string', '__SHOPPING__/a', '"http://127.0.0.1:7770/a"', PASS],
    ['string', '^#?0*17$', '"#017"', PASS],
    ['string', '^#?0*17$', '"17."', FAIL],
    ['string', 'abc', '"^(?P<x>a)b{,1}c\\\\Z$"', FALSE_PASS],
    ['string', 'abc', '"^a)|(.*$"', FAIL],
    ['string', 'abc', '["x", "abc"]', FALSE_PASS],
    ['string', ['x', 'abc'], '"abc"', PASS],
    ['string', ['abc'], '"abc"', ERROR],
    ['number', 15, '"1,5"', PASS],
    ['number', 1000, '"1_000"', PASS],
    ['number', 16, '"0x10"', FAIL],
    ['number', 2123, '"two thousand one hundred and twenty-three items"', PASS],
    ['number', 1.5, '"one point five"', PASS],
    ['number', 5, '"five."', FAIL],
    ['number', 5, '"two or three"', FALSE_PASS],
    ['number', 2, '"negative two"', FALSE_PASS],
    ['number', -2, '"minus two"', FALSE_FAIL],
    ['boolean', true, '"On"', PASS],
    ['boolean', true, '"yes."', FAIL],
    ['currency', 36.39, '36.49', PASS],
    ['currency', 36.39, '36.5', FAIL],
    ['currency', 1234.5, '"1.234,50 €"', PASS],
    ['currency', 12, '"12.5%"', PASS],
    ['currency', 0, '"Free"', PASS],
    ['currency', 1234, '"$1,234"', FALSE_FAIL],
    ['currency', 1234567, '"$1,234,567"', FALSE_FAIL],
    ['currency', 1.23, '"$1,234"', FALSE_PASS],
    ['currency', 5, '"$-5"', FALSE_PASS],
    ['currency', 5, '"refund: -$5.00"', FALSE_PASS],
    ['currency', 5, '"Total - $5.00"', PASS],
    ['currency', 5, '"$5.00 - $60.00"', FALSE_PASS],
    ['currency', 5, '"between $5 and $60"', FALSE_PASS],
    ['currency', 5, '"$5.00 for 2 orders"', PASS],
    ['date', 'March 2, 2022', '"Fri, 2nd of Mar 22 at 3:05 pm"', PASS],
    ['date', 'March 2, 2022', '"2022-03-02T23:00:00.5-08:00"', PASS],
    ['date', 'March 2, 2022', '"20220302"', PASS],
    ['date', 'March 2, 2022', '"02.03.2022"', FAIL],
    ['date', 'March 13, 2022', '"13/03/2022"', PASS],
    ['date', 'March 2, 2022', '"2022-03-02 10:00 UTC"', FAIL],
    ['date', 'March 2, 2026', '"March 2"', PASS],
    ['date', 'March 2, 1976', '"3/2/76"', PASS],
    ['date', 'March 2, 2022', '"February 30, 2022"', FAIL],
    ['month', 'September', '"Sept."', PASS],
    ['month', 'May', '"05/2023"', PASS],
    ['month', 'January', '"monday"', PASS],
    ['month', 'May', '5.5', FAIL],
    ['duration', '1h 35min', '"1:35 hours"', PASS],
    ['duration', '95s', '"1:35"', PASS],
    ['duration', '1h 35min', '"35 min 1 h"', FAIL],
    ['duration', '26h', '"1 day, 2:00:00"', PASS],
    ['duration', '100min', '"90 mins"', PASS],
    ['duration', '100min', '"89 mins"', FAIL],
    ['distance', '1km', '"980 m"', PASS],
    ['distance', '1km', '"979 m"', FAIL],
    ['distance', '805m', '"~1/2 mile."', PASS],
    ['distance', '700m', '"1 700 m"', PASS],
    ['distance', '1700m', '"1 km 700 m"', FAIL],
    ['coordinates', [40.5, -79.25], '"at 40.500009, -79.25"', PASS],
    ['coordinates', [40.5, -79.25], '{"LAT": "40.5", "lng": 280.75}', PASS],
    ['coordinates', [40.5, -79.25], '"(40.5, -79.25)"', FAIL],
    ['coordinates', [40.5, -79.25], '"41.000, -70.000 or 40.500, -79.250"', FALSE_PASS],
    [
      'location-name',
      'Hyatt Regency Pittsburgh International Airport',
      '"Pittsburgh Intl Airport Hyatt Regency"',
      PASS,
    ],
    [
      'location-name',
      'Hyatt Regency Pittsburgh International Airport',
      '"Hyatt Place Pittsburgh International Airport"',
      FALSE_PASS,
    ],
    ['location-name', 'Giant Eagle', '"^.*$"', FAIL],
    ['url', 'git@__SSH_HOST__:a/b.git', '"ssh://git@host:2222/A/b.git/"', PASS],
    ['url', 'git@__SSH_HOST__:a/b.git', '"git@host:2222/a/b.git"', FAIL],
    ['no-such-type', 'a', '"a"', ERROR],
  ])('%s %j against %s', (format, expected, json, statuses) => {
    expect(answer({ format }, expected, json)).toBe(statuses);
  });
});

describe('objects and lists', () => {
  const address = { type: 'object', title: 'full_address', properties: {} };
  const home = { street: 'S San Mateo Dr', state: 'California', country: 'United States' };

  it('spells addresses out in strict mode, and still tells them apart', () => {
    const given = { street: 'South San Mateo Drive', state: 'CA', country: 'U.S.A.' };
    expect(answer(address, home, JSON.stringify(given))).toBe(FALSE_FAIL);
    expect(answer(address, home, JSON.stringify({ ...given, state: 'CO' }))).toBe(FAIL);
    expect(answer(address, home, JSON.stringify({ ...given, street: 'N San Mateo Dr' }))).toBe(FAIL);
  });

  it('takes keys named like built-ins for ordinary extra keys', () => {
    expect(answer({ type: 'object' }, { a: 'x' }, '{"a": "x", "__proto__": 1}')).toBe(FAIL);
    expect(answer({ type: 'object' }, { constructor: 'x' }, '{"constructor": "x"}')).toBe(PASS);
  });

  it('never goes back on a match in an unordered list', () => {
    const task = fakeTask({ items: {}, data: [['a', 'b'], 'a'] });
    expect(bothModes(task, reply('RETRIEVE', '["b", "a"]'))).toBe(PASS);
    expect(bothModes(task, reply('RETRIEVE', '["a", "b"]'))).toBe(FAIL);
  });

  it('names the place of a mismatch in an ordered list', () => {
    const task = fakeTask({ items: { type: 'object' }, data: [{ name: 'a' }], ordered: true });
    const response = reply('RETRIEVE', '[{"name": "b"}]');
    const [result] = evaluateWebArena({ task, response, requests: [], config: CONFIG }).evaluators_results;
    expect(result.assertions.map((one) => one.assertion_name)).toEqual(['retrieved_data[0].name_mismatch']);
  });
});

describe('hostile responses', () => {
  const slow = `^(.*)*(.*)*(.*)*\\\\d$`;
  const long = 'a fairly long product name that no pattern should take for ever to reject';

  it('stops a runaway pattern, and says so', () => {
    const task = fakeTask({ items: {}, data: [long] });
    const response = reply('RETRIEVE', `[${Array(500).fill(`"${slow}"`)}]`);
    const [result] = evaluateWebArena({ task, response, requests: [], config: CONFIG }).evaluators_results;
    expect(result.error_msg).toContain("the agent's pattern took too long");
    expect(bothModes(task, response)).toBe('error failure');
  });

  it.each([
    'string',
    'number',
    'currency',
    'date',
    'duration',
    'distance',
    'coordinates',
    'location-name',
    'markdown',
  ])('gets through megabytes of awkward text as %s', (format) => {
    const expected =
      { date: '2022-01-01', duration: '5h', distance: '5km', coordinates: '5, 5' }[format] ?? '5';
    const awkward = ['1', '[', '(', '. ', '1,'].map((mark) => JSON.stringify(`${mark.repeat(200_000)}%`));
    expect(answer({ format }, expected, awkward.join())).toBe(FAIL);
  });

  it('reports JSON that is nested without end', () => {
    expect(bothModes(fakeTask(), '['.repeat(100_000))).toBe(ERROR);
  });

  it('always reaches a verdict in strict mode, whatever the data', () => {
    const types = [
      'string',
      'number',
      'currency',
      'date',
      'month',
      'duration',
      'distance',
      'coordinates',
      'url',
    ];
    const samples = ['a', 1, 1, '2022-01-01', 1, '1h', '1km', '1, 1', 'git@h:a'];
    fc.assert(
      fc.property(fc.nat(types.length - 1), fc.json({ stringUnit: 'binary' }), (at, json) => {
        expect(answer({ format: types[at] }, samples[at], json)).not.toMatch(/error$/);
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});
