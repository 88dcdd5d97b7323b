import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeRedactor as make, shown } from '../../../support/redactor.ts';

const seeded = { seed: 3, numRuns: 300 };

const ENCODERS = {
  plain: (text) => text,
  url: encodeURIComponent,
  'url, twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  'url, lower case': (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  'whole url': encodeURI,
  form: (text) => new URLSearchParams({ '': text }).toString().slice(1),
  json: (text) => JSON.stringify(text).slice(1, -1),
  'json in json': (text) => JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
  'json in a url': (text) => encodeURIComponent(JSON.stringify(text).slice(1, -1)),
  'ascii json': (text) =>
    text.replace(/[^a-z0-9 ]/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  html: (text) =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;').replaceAll("'", '&#x27;'),
  'numeric html': (text) => text.replace(/[^a-z0-9]/giu, (char) => `&#${char.codePointAt(0)};`),
};
const secretText = fc
  .string({
    unit: fc.constantFrom(...'abnuXY019 &<"\'\\/%+=?#é⛴😀'),
    minLength: 9,
    maxLength: 140,
    size: 'max',
  })
  .map((text) => `p${text}7`);

describe('a known secret', () => {
  it.each(Object.keys(ENCODERS))('is replaced whole when written as %s', (name) => {
    fc.assert(
      fc.property(secretText, (secret) => {
        const redactor = make([secret]);
        expect(redactor.text(`is ${ENCODERS[name](secret)} ok`)).toBe(`is ${redactor.text(secret)} ok`);
        expect(shown(redactor.text(secret))).toBe('█');
      }),
      { ...seeded, numRuns: 25 },
    );
  });

  it.each(['base64', 'base64url'])('is found inside %s at any offset', (encoding) => {
    const secret = 'hunter2?>>~~~pass';
    for (const before of ['', 'a', 'ab', 'user:']) {
      const redacted = make([secret]).text(Buffer.from(`${before}${secret}!`).toString(encoding));
      expect(shown(redacted)).toMatch(/^.{0,8}█.{0,4}$/);
    }
  });

  it('is found in the base64 that a page makes of Latin-1', () => {
    expect(shown(make(['sésame-ouvre']).text(btoa('sésame-ouvre')))).toBe('█');
  });

  it('is found however long it is', () => {
    const secret = 'a-b_c.'.repeat(3000);
    expect(shown(make([secret]).text(`<${secret}>`))).toBe('<█>');
  });

  it('has a placeholder that depends on the secret and the key alone, and holds no digit', () => {
    const one = make(['first-secret-1']).text('first-secret-1');
    expect(one).toMatch(/^[A-Za-z-]+$/);
    expect(make().header({ name: 'Cookie', value: 'id=first-secret-1' }).value).toBe(`id=${one}`);
    expect(make(['other-secret-2']).text('other-secret-2')).not.toBe(one);
    expect(make(['first-secret-1'], {}, { key: 'cd'.repeat(32) }).text('first-secret-1')).not.toBe(one);
  });

  it('leaves JSON valid, and a second pass changes nothing', () => {
    const tricky = fc.constantFrom(
      '482913',
      'true',
      'n-and-more',
      'u0041bcdef',
      '","x":"y1',
      'ends-in\\',
      '"quoted1"',
    );
    fc.assert(
      fc.property(tricky, fc.jsonValue({ maxDepth: 2 }), (secret, other) => {
        const redactor = make([secret]);
        const text = JSON.stringify({
          a: secret,
          x: 'y1',
          b: 482913,
          c: true,
          d: '\n-and-more',
          e: 'quoted1',
          other,
        });
        const redacted = redactor.body(text, 'received');
        expect(shown(JSON.parse(redacted).a)).toBe('█');
        expect(redactor.body(redacted, 'received')).toBe(redacted);
      }),
      seeded,
    );
  });

  it('is not looked for inside longer words and numbers when it is short', () => {
    const redactor = make(['admin', '4821', '737']);
    expect(shown(redactor.text('admin administers 4821 148210 0.4821 a 737 x?c=737&d=1'))).toBe(
      '█ administers █ 148210 0.4821 a 737 x?c=█&d=1',
    );
  });

  it('is found in any grouping when it is a card number', () => {
    const text = '4111111111111111, 4111-1111-1111-1111, 4111+1111+1111+1111';
    expect(shown(make(['4111 1111 1111 1111']).text(text))).toBe('█, █, █');
  });
});

describe('a secret that its place gives away', () => {
  it.each([
    [
      'http://a.test/?access_token=abc&page=2#id_token=x.y',
      'http://a.test/?access_token=█&page=2#id_token=█',
    ],
    ['http://a.test/cb?code=4%2F0AbCd3fGh1j&state=1', 'http://a.test/cb?code=█&state=1'],
    ['http://a.test/cb?state=1&code=abcdefgh', 'http://a.test/cb?state=1&code=█'],
    ['http://a.test/?next=%2Fcb%3Ftoken%3Dabc123%26a%3D1', 'http://a.test/?next=%2Fcb%3Ftoken%3D█%26a%3D1'],
    ['http://ann:letmein@a.test/', 'http://ann:█@a.test/'],
    ['http://a.test/cart;jsessionid=A1B2C3D4E5', 'http://a.test/cart;jsessionid=█'],
  ])('is replaced in %s', (url, expected) => {
    expect(shown(make().url(url))).toBe(expected);
  });

  it.each([
    ['user=ann&user%5Bpassword%5D=a+b%26c&remember=1', 'user=ann&user%5Bpassword%5D=█&remember=1'],
    ['SAMLResponse=PHNhbWw%2BcmVzcG9uc2U%3D&RelayState=x', 'SAMLResponse=█&RelayState=x'],
    ['data=%7B%22pwd%22%3A%22abc%21%22%7D', 'data=%7B%22pwd%22%3A%22█%22%7D'],
    ['{"cardNumber": 4111111111111111, "cvv":"123", "n": 5}', '{"cardNumber": "█", "cvv":"█", "n": 5}'],
    [
      '--b\r\nContent-Disposition: form-data; name="otp"\r\n\r\n123456\r\n--b--',
      '--b\r\nContent-Disposition: form-data; name="otp"\r\n\r\n█\r\n--b--',
    ],
    [
      '<input value="k3j4h5" type=hidden name="csrf_token">',
      '<input value="█" type=hidden name="csrf_token">',
    ],
    ['<meta name="csrf-token" content="k3j4h5">', '<meta name="csrf-token" content="█">'],
    ['<a href="/out?a=1&amp;token=k3j4h5">', '<a href="/out?a=1&amp;token=█">'],
    ["<script>app = { apiToken: 'a1b2c3d4e5f6a7b8c9' }</script>", "<script>app = { apiToken: '█' }</script>"],
    ['<?xml version="1.0"?><s:Password>x y</s:Password>', '<?xml version="1.0"?><s:Password>█</s:Password>'],
    ['said eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.c2lnbmF0dXJl.', 'said █.'],
  ])('is replaced in the body %j', (body, expected) => {
    expect(shown(make().body(body, 'sent'))).toBe(expected);
  });

  it.each([
    ['Cookie', 'a=1; sid="x y"; empty=', 'a=█; sid=█; empty='],
    ['Set-Cookie', 'sid=abc; Path=/; HttpOnly', 'sid=█; Path=/; HttpOnly'],
    ['Authorization', 'Bearer abc', 'Bearer █'],
    ['X-Api-Key', 'abc', '█'],
    ['Referer', 'http://a.test/?token=abc', 'http://a.test/?token=█'],
    [':authority', 'a.test', 'a.test'],
    ['Access-Control-Allow-Credentials', 'true', 'true'],
    ['Access-Control-Allow-Headers', 'authorization', 'authorization'],
  ])('is replaced in the header %s, and nothing else is', (name, value, expected) => {
    expect(shown(make().header({ name, value }).value)).toBe(expected);
  });

  it('is then replaced everywhere, and reported once to a second redactor that agrees', () => {
    const learned = [];
    const redactor = make(['told-at-the-start'], {}, { onLearn: (secret) => learned.push(secret) });
    const headers = [
      { name: 'Cookie', value: 'sid=s%3Aq8Zr2LmN4vB7xC1kP0wT.sig' },
      { name: 'Authorization', value: `Basic ${btoa('ann:sunshine')}` },
    ];
    for (const _ of [1, 2]) redactor.notice({ headers, body: 'password=moonlight' }, 'sent');
    const log = 'q8Zr2LmN4vB7xC1kP0wT sunshine moonlight ann';
    expect(shown(redactor.text(log))).toBe('█ █ █ ann');
    expect(learned).toEqual([...new Set(learned)]);
    expect(learned).not.toContain('told-at-the-start');
    expect(make(learned).text(log)).toBe(redactor.text(log));
  });
});

describe('ordinary text', () => {
  it('survives short and wordlike cookies, and labels named like secrets', () => {
    const values = [
      '1',
      'en-US',
      'true',
      'dark',
      'accepted',
      'authenticated',
      'America/New_York',
      '1920x1080',
      '2026-12-25',
      '/checkout/cart',
      'www.example-shop.test',
      'blue-widget',
      '1798183355',
    ];
    const redactor = make();
    for (const value of values) redactor.header({ name: 'Cookie', value: `pref=${value}` });
    for (const value of values.slice(0, 6)) redactor.header({ name: 'Cookie', value: `session=${value}` });
    redactor.body('{"password":"Password","token":"Your token"}', 'received');
    const page = `${values.join(' ')} Password Your token`;
    expect(redactor.text(page)).toBe(page);
  });

  it.each([
    'http://a.test/?code=DE&key=price&author=ann&keyword=pass&zip_code=10115&product_code=AB12CD34EF',
    '{"code":404,"key":"home","tokens":12,"passenger":"Ann","compass":"N","has_password":true}',
  ])('is left as it is: %s', (text) => {
    expect(make().body(text, 'sent')).toBe(text);
  });
});

describe('what a check needs', () => {
  it('is kept in any case and encoding, though it is a secret', () => {
    const redactor = make(['Open Sesame 9'], { values: ['open  sesame 9'] });
    expect(redactor.body('password=Open+Sesame+9&pin=1234', 'sent')).toMatch(
      /^password=Open\+Sesame\+9&pin=REDACTED/,
    );
  });

  it('is kept when a secret is a part of it, there and nowhere else', () => {
    expect(shown(make(['admin'], { values: ['Welcome admin'] }).text('Welcome admin. Use admin'))).toBe(
      'Welcome admin. Use █',
    );
  });

  it('is kept as a word of a longer secret, but opens no token that holds it by chance', () => {
    const redactor = make(['order:AB-1234:k9f8e7', 'x12yAB-12345'], { values: ['AB-1234', '12'] });
    expect(shown(redactor.text('order:AB-1234:k9f8e7 x12yAB-12345'))).toBe('█AB-1234█ █');
  });

  it('is kept by a pattern only where the pattern would stop matching', () => {
    const redactor = make(['482913', 'tok-1234567x'], { patterns: ['\\b\\d{6}\\b', '^http://a.test/.*$'] });
    expect(shown(redactor.url('http://a.test/482913/tok-1234567x'))).toBe('http://a.test/482913/█');
  });
});

describe("a product's file", () => {
  it('comes back as it is when it is binary and holds no known secret', () => {
    const bytes = Buffer.from('\0{"password":"an example"} http://a.test/?token=abc');
    expect(make(['hunter2-pass']).file(bytes, 'output')).toBe(bytes);
  });

  it.each(['utf8', 'utf16le', 'latin1'])('loses only the secret when it is in %s', (encoding) => {
    const start = encoding === 'utf16le' ? '\ufeffé ' : 'é ';
    const redacted = make(['hünter2-pass']).file(Buffer.from(`${start}hünter2-pass.`, encoding), 'output');
    expect(shown(Buffer.from(redacted).toString(encoding))).toBe(`${start}█.`);
  });
});

it('redacts a long script alike wherever it comes again, and reads one that differs afresh', () => {
  const script = (key) => `${'var a = 1; '.repeat(7000)}var config = { password: "${key}" };`;
  const pages = [
    `<html><script>${script('Xk29-fq7Lm')}</script>`,
    `<html><h1>Later</h1><script>${script('Xk29-fq7Lm')}</script>`,
    `<html><script>${script('Qw83-zt5Np').replace('password', 'nickname')}</script>`,
    `<html><script>${script('Qw83-zt5Np')}</script>`,
    script('Xk29-fq7Lm'),
  ];
  const redactor = make();
  const redacted = pages.map((page) => redactor.body(page, 'received'));
  expect(redacted).toEqual(pages.map((page) => make().body(page, 'received')));
  expect(redacted.map((page) => /\w+: "(.*)"/.exec(shown(page))[1])).toEqual([
    '█',
    '█',
    'Qw83-zt5Np',
    '█',
    '█',
  ]);
});
