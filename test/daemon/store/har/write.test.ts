import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeHar } from '../../../../daemon/store/har/write.ts';
import { Evidence } from '../../../../shared/evidence/evidence.ts';
import { scratchDir } from '../../../support/scratch.ts';
import { body, StagedEvidence } from '../../../support/staged-evidence.ts';
import { readValidHar } from '../../../support/valid-har.ts';

const BLOB = { content: { blob: 'a'.repeat(64), size: 3 } };

function harOf(staged, readBlob = () => Buffer.from([0, 255, 1])) {
  const file = join(scratchDir(), 'network.har');
  writeHar(new Evidence(staged.events, readBlob), file);
  return readValidHar(file);
}

it('writes a valid file for an attempt with no requests', () => {
  expect(harOf(new StagedEvidence()).entries).toEqual([]);
});

it('writes bodies inline: text as text, other bytes as base64, and a missing one with its reason', () => {
  const { entries } = harOf(
    new StagedEvidence()
      .request('POST', '/text', { body: body('Fähre'), response: { body: body('⛴') } })
      .request('POST', '/bytes', { body: BLOB, response: { body: BLOB } })
      .request('GET', '/missing', { response: { body: { missing: 'It was too large.' } } })
      .request('GET', '/failed', { status: null, error: 'net::ERR_FAILED' }),
  );
  expect(entries).toMatchObject([
    { request: { postData: { text: 'Fähre' }, bodySize: 6 }, response: { content: { text: '⛴', size: 3 } } },
    {
      request: { postData: { text: 'AP8B', _encoding: 'base64' } },
      response: { content: { text: 'AP8B', encoding: 'base64' } },
    },
    { response: { content: { comment: 'It was too large.' } } },
    { response: { status: 0, _error: 'net::ERR_FAILED' } },
  ]);
  expect(entries[2].response.content).not.toHaveProperty('text');
});

it('lists queries, cookies and redirects, and stays valid for a URL that is no strict URI', () => {
  const headers = [
    { name: 'Set-Cookie', value: 'id=a=b; Path=/shop; HttpOnly' },
    { name: 'Location', value: '/next' },
  ];
  const [{ request, response }] = harOf(
    new StagedEvidence().request('GET', '/a|b?list[]={1}&off=5%&q=a+b#top', {
      headers: [{ name: 'cookie', value: 'a=1; b=2' }],
      status: 302,
      response: { headers },
    }),
  ).entries;
  expect(request.url).toBe('http://app.test/a%7Cb?list%5B%5D=%7B1%7D&off=5%25&q=a+b');
  expect(request.queryString.map(Object.values)).toEqual([
    ['list[]', '{1}'],
    ['off', '5%'],
    ['q', 'a b'],
  ]);
  expect(request.cookies.map(Object.values)).toEqual([
    ['a', '1'],
    ['b', '2'],
  ]);
  expect(response.cookies).toEqual([
    { name: 'id', value: 'a=b', path: '/shop', httpOnly: true, secure: false },
  ]);
  expect(response.redirectURL).toBe('/next');
});

it('marks the responses that the product supplied, and the gaps', () => {
  const log = harOf(
    new StagedEvidence()
      .request('GET', '/real')
      .request('GET', '/faked', { supplied: true })
      .add('gap', { duration_ms: 5, sources: ['network'], cause: 'The worker stopped', by: 'tabwitness' }),
  );
  expect(log.entries.map((entry) => entry._supplied)).toEqual([undefined, true]);
  expect(log._gaps).toMatchObject([{ time: 5, cause: 'The worker stopped' }]);
});

it('leaves no file when a body cannot be read', () => {
  const dir = scratchDir();
  const { events } = new StagedEvidence().request('GET', '/', { response: { body: BLOB } });
  const unreadable = new Evidence(events, () => {
    throw new Error('The blob is gone');
  });
  expect(() => writeHar(unreadable, join(dir, 'network.har'))).toThrow('The blob is gone');
  expect(readdirSync(dir)).toEqual([]);
});
