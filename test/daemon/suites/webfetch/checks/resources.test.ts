import { expect, test } from 'vitest';
import { HTML, MARKDOWN, PLAIN, passes } from '../scoring.ts';

const URL = 'https://site.test/m/a';
const wanting = (entry) => ({
  task_kind: 'resource',
  expected_resources: [{ id: 'r', kind: 'image', ...entry }],
});
const framed = (count) => '<iframe data-frame-url="/m/" srcdoc="<img src=a>"></iframe>'.repeat(count);

test.each([
  [`<${URL}>`, PLAIN, true, true],
  [`See ${URL}`, PLAIN, false, false],
  [`See ${URL}.`, {}, true, false],
  ['[![x](/m/a)](/other)', {}, true, true],
  ['[x](/m/%61#f)', {}, true, false],
  ['`![x](/m/a)` <!-- ![x](/m/a) -->', {}, false, false],
  ['[x](/m/a/) [y](https://site.test:443/m/a)', {}, false, false],
  ['Text <img src="/m/a">', {}, true, true],
  ['<img hidden src="/m/a">', HTML, true, false],
  ['<base href="/m/"><img srcset="b 1x,a 2x">', HTML, true, true],
  ['<video><source srcset="/m/a"></video>', HTML, true, false],
  [framed(1), HTML, true, true],
  [framed(101), HTML, false, false],
  ['x', { metadata: { links: [{ href: URL }] } }, true, false],
  ['x', { metadata: { extras: { imageLinks: [URL] } } }, true, true],
  ['x', { metadata: { media: { debug: { url: URL }, alt: URL } } }, false, false],
  ['["/m/a"]', {}, true, true],
  ['["/m/a"]', MARKDOWN, false, false],
  ['{"html":"<img src=/m/a>"}', {}, true, true],
  ['{"resources":[{"url":"/m/a"}]}', {}, true, false],
])('case %# in the default scope and the image scope', (answer, call, anywhere, asImage) => {
  const task = wanting({ urls: [URL] });
  const images = { ...task, resource_output_contract: { candidate_scope: 'image_answer_fields' } };
  expect([passes(task, answer, call), passes(images, answer, call)]).toEqual([anywhere, asImage]);
});

test.each([
  [{ urls: ['https://site.test/%C3%A9.pdf'] }, 'See <é.pdf>', true],
  [{ url_patterns: ['/é\\.pdf$'] }, '[x](/%c3%a9.pdf)', true],
  [{ url_patterns: ['\\.PDF$'] }, '[x](/a.pdf)', false],
  [{ url_patterns: ['page'] }, 'https://site.test/page', false],
])('%j in %j', (entry, answer, expected) => expect(passes(wanting(entry), answer)).toBe(expected));

const bytes = (hex, size = 40) => Buffer.concat([Buffer.from(hex, 'hex')], size);
const [PNG, WEBM] = ['89504e470d0a1a0a', '4282847765626d'];

test.each([
  ['a PNG', bytes(PNG), 'image/png; q=1', true],
  ['a short PNG', bytes(PNG, 31), undefined, false],
  ['another type', bytes(PNG), 'video/mp4', false],
  ['a JPEG', bytes('ffd8ffe0'), undefined, false],
  ['a WebM', bytes(`1a45dfa387${WEBM}`), 'video/webm', true],
  ['two DocTypes', bytes(`1a45dfa38e${WEBM}${WEBM}`), undefined, false],
  ['a broken header', bytes(`1a45dfa386${WEBM}`), undefined, false],
  ['an MP4', bytes('000000186674797069736f6d'), 'video/mp4', true],
  ['an oversized box', bytes('000001186674797069736f6d'), undefined, false],
  ['an AVIF', bytes('000000186674797061766966'), undefined, false],
])('%s as a file', (_, file, mime, expected) => {
  expect(passes({ task_kind: 'file', source_verification: { mime } }, '', { files: [bytes(''), file] })).toBe(
    expected,
  );
});
