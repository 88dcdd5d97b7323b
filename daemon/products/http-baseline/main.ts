import { lookup } from 'node:dns';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { messageOf } from '../../../shared/message-of.ts';
import { codeOf } from '../../errors.ts';
import { decodeResponse } from '../../fetch/file/charset.ts';
import { fileName, isPageType, isTextType, mimeOf } from '../../fetch/file/kind.ts';
import { VERSION } from '../../installation.ts';
import { type GivenAnswer, handIn } from '../fetch-answer.ts';

const MOST_REDIRECTS = 20;
const MOST_BYTES = 100e6;
const HEADERS = { 'user-agent': `tabwitness-http-baseline/${VERSION}`, accept: '*/*' };

/** Browsers take every `*.localhost` for this machine, and not every system's resolver does. */
const likeABrowser: LookupFunction = (host, options, done) =>
  lookup(host.endsWith('.localhost') ? '127.0.0.1' : host, options, done);

async function get(url: URL, redirects = 0): Promise<GivenAnswer> {
  const request = (url.protocol === 'https:' ? https : http).get(url, {
    headers: HEADERS,
    lookup: likeABrowser,
  });
  const [incoming] = (await once(request, 'response')) as [IncomingMessage];
  const { statusCode: status_code = 0, headers } = incoming;
  if (status_code >= 300 && status_code < 400 && headers.location) {
    incoming.destroy();
    if (redirects === MOST_REDIRECTS) throw new Error('The site answered with a redirect loop.');
    return get(new URL(headers.location, url), redirects + 1);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error(`The response is past the limit of ${MOST_BYTES / 1e6} MB.`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const contentType = headers['content-type'] ?? '';
  const download = { url: url.href, contentType, disposition: headers['content-disposition'] ?? '', bytes };
  const mime = mimeOf(download);
  const response = { status_code, final_url: url.href };
  if (!isPageType(mime) && !isTextType(mime))
    return { content: '', response, files: [{ name: fileName(download, mime), bytes }] };
  const metadata = { answer_format: isPageType(mime) ? 'html' : 'plain_text' };
  return { content: decodeResponse(bytes, contentType), metadata, response };
}

const answer = await get(new URL(process.env.TABWITNESS_START_URL ?? '')).catch(
  (error): GivenAnswer => ({
    content: '',
    response: { request_failed: true, error: messageOf(error), net_error: codeOf(error) },
  }),
);
handIn(answer, process.env);
