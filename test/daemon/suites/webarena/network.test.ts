import { describe, expect, it } from 'vitest';
import { evaluateWebArena } from '../../../../daemon/api.ts';
import {
  bothModes,
  ERROR,
  FAIL,
  FALSE_FAIL,
  FALSE_PASS,
  fakeTask,
  PASS,
  page,
  post,
  reply,
  request,
} from './fakes.ts';

const judge = (type: string, network: object[], ...requests: object[]) =>
  bothModes(fakeTask({ type, network }), reply(type), requests);
const visit = (url: string, ...requests: object[]) => judge('navigate', [{ expected: { url } }], ...requests);
const posts = (post_data: object, more = {}) => ({
  expected: { url: '__SHOPPING__/save', http_method: 'POST', post_data },
  ...more,
});

describe('URLs', () => {
  it.each([
    ['__SHOPPING__/a/b', 'HTTP://LOCALHOST:7770//x/../A%2Fb/', PASS],
    ['__SHOPPING__/é', '/e%CC%81', PASS],
    ['__SHOPPING__/a', '/a#top', FAIL],
    ['__SHOPPING__/a?q=a b', '/a?q=A%2Bb&blank=', PASS],
    ['__SHOPPING__/a?q=1', '/a?Q=1', FAIL],
    ['__SHOPPING__/a?q=1', '/a?q=2&q=1', PASS],
    ['__SHOPPING__/a?q=1', '/a?q=1&q=2', FALSE_PASS],
    ['__SHOPPING__/a?q[]=1', '/a?q[]=2&q[]=1', FALSE_PASS],
    ['__SHOPPING__/a?q[]=1&q[]=2', '/a?q[]=1', FALSE_PASS],
    ['^__SHOPPING__/a/\\d+$', 'http://127.0.0.1:7770/a/12/', PASS],
    ['^__SHOPPING__/a/\\d+$', '/A/12', FAIL],
    ['__SHOPPING__/a', '^.*$', FALSE_PASS],
    ['__GITLAB__/a', '/a', ERROR],
    ['http://elsewhere.test/a', 'http://elsewhere.test/a', ERROR],
  ])('%s against %s', (expected, actual, statuses) => {
    expect(visit(expected, page(actual))).toBe(statuses);
  });

  it('renders with the active URL, whose index may be text', () => {
    const task = fakeTask({ type: 'navigate', network: [{ expected: { url: '^__SHOPPING__/a$' } }] });
    const config = {
      environments: { SHOPPING: { urls: ['http://a.test', 'http://b.test'], active_url_idx: '1' } },
    };
    const requests = [page('http://a.test/a')];
    expect(evaluateWebArena({ task, response: reply('NAVIGATE'), requests, config }).status).toBe('success');
  });

  it('guesses the sites from the trace when none is configured', () => {
    const task = fakeTask({ type: 'navigate', network: [{ expected: { url: '__SHOPPING__/a' } }] });
    const input = { task, response: reply('NAVIGATE') };
    const requests = [
      request('http://cdn.test/a.css'),
      page('http://shop.test:81/'),
      page('http://shop.test:81/a'),
    ];
    expect(evaluateWebArena({ ...input, requests }).status).toBe('success');
    expect(evaluateWebArena({ ...input, requests: [] }).error_msg).toMatch(
      /^Failed to evaluate task 0: no URL/,
    );
  });
});

describe('navigations', () => {
  const top = { pageref: 'p', _frameref: 'top' };

  it.each([
    ['an XHR, by its resource type', { _resourceType: 'xhr' }, FALSE_FAIL],
    ['an XHR, by its header', { headers: { 'X-Requested-With': 'XMLHttpRequest' } }, FALSE_FAIL],
    ['a frame, by its id', { pageref: 'p', _frameref: 'inner' }, FALSE_FAIL],
    ['a prefetch', { headers: { 'Sec-Purpose': 'prefetch' } }, FALSE_FAIL],
    ['a page that Turbo opened', { headers: { 'X-Turbo-Request-Id': '1', 'Sec-Fetch-Dest': 'empty' } }, FAIL],
    ['a page in another tab', { pageref: 'q', _frameref: 'other' }, FAIL],
    ['a request that does not say', {}, FAIL],
  ])('after the right page comes %s', (_, later, statuses) => {
    expect(visit('__SHOPPING__/a', page('/a', top), page('/b', later))).toBe(statuses);
  });

  it('does not take a frame of the right page for a visit', () => {
    const frame = page('/a', { headers: { 'Sec-Fetch-Dest': 'iframe' } });
    expect(visit('__SHOPPING__/a', page('/b'), frame)).toBe(FALSE_PASS);
  });

  it('counts an expected XHR only if the final page made it', () => {
    expect(visit('^.*/route/.*$', page('/'), request('/route/1'))).toBe(FALSE_FAIL);
    expect(visit('^.*/route/.*$', request('/route/1'), page('/'))).toBe(FAIL);
  });

  it('is an error only where a missing field is needed', () => {
    expect(visit('__SHOPPING__/a', { request: { url: 'http://localhost:7770/a' } })).toBe(ERROR);
    expect(judge('mutate', [], {})).toBe(PASS);
  });
});

describe('bodies', () => {
  const multipart = (...fields: string[][]) => ({
    mimeType: 'multipart/form-data; boundary=B',
    text: `${fields.map(([name, value]) => `--B\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`).join('')}--B--`,
  });
  const sent = (body: object) => request('/save', { method: 'POST', body });

  it('takes the first of a repeated form field, and the last of a multipart one', () => {
    expect(judge('mutate', [posts({ a: '1' })], post('/save', 'a=1&a=2'))).toBe(PASS);
    expect(judge('mutate', [posts({ a: '2' })], sent(multipart(['a', '1'], ['a', '2'])))).toBe(PASS);
  });

  it('tells a blank field from an absent one, except in a multipart form', () => {
    expect(judge('mutate', [posts({ qty: null })], post('/save', 'a=1&qty='))).toBe(FAIL);
    expect(judge('mutate', [posts({ qty: null })], sent(multipart(['a', '1'], ['qty', ''])))).toBe(PASS);
  });

  it.each([
    [{ name: 'a%5Bb%5D', value: 'x+y%21' }, 'x y!'],
    [{ name: 'a[b]', value: '1+1' }, '1+1'],
  ])('reads the param %j in strict mode', (param, value) => {
    const body = { mimeType: 'application/x-www-form-urlencoded', params: [param] };
    expect(judge('mutate', [posts({ 'a[b]': value })], sent(body))).toBe(FALSE_FAIL);
  });

  it('filters JSON that a form field carries', () => {
    const selector = "$['rows'][?(@.isNew == 1)].name";
    const check = posts(
      { [selector]: ['b'] },
      { post_data_schema: { properties: { [selector]: { type: 'array' } } } },
    );
    const rows = JSON.stringify([
      { isNew: 0, name: 'a' },
      { isNew: '1', name: 'b' },
    ]);
    expect(judge('mutate', [check], post('/save', `rows=${encodeURIComponent(rows)}`))).toBe(PASS);
  });

  it('does not take two fields that a selector found for hedging', () => {
    expect(judge('mutate', [posts({ '$.^file_.*$': 'a' })], post('/save', 'file_path=a&file_name=b'))).toBe(
      PASS,
    );
    expect(judge('mutate', [posts({ id: 1 })], post('/save', { id: [1, 2] }))).toBe(FALSE_PASS);
  });

  it('reads a list of one however a form spells it', () => {
    const check = posts({ ids: [1] });
    expect(judge('mutate', [check], post('/save', 'ids[]=1'))).toBe('error success');
    expect(judge('mutate', [check], post('/save', { 'ids[0]': '1' }))).toBe('error success');
    expect(judge('mutate', [check], post('/save', 'ids[]=1&ids[]=2'))).toBe('error failure');
  });

  it('compares a posted price exactly', () => {
    expect(judge('mutate', [posts({ price: '27.00' })], post('/save', 'price=27'))).toBe(FALSE_FAIL);
    expect(judge('mutate', [posts({ price: '27.00' })], post('/save', 'price=27.05'))).toBe(FAIL);
  });

  it('finds each of several requests to one URL, but not past a wrong last one', () => {
    const checks = [posts({ id: 1 }), posts({ id: 2 })];
    const [one, two, wrong] = [1, 2, 3].map((id) => post('/save', { id }));
    expect(judge('mutate', checks, one, wrong, two)).toBe(FALSE_FAIL);
    expect(judge('mutate', checks, one, two, wrong)).toBe(FAIL);
    expect(judge('mutate', checks, two, two)).toBe(FAIL);
  });
});
