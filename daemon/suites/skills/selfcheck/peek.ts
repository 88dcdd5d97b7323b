import { request } from 'node:http';
import { text } from 'node:stream/consumers';

/** Asks a site on this machine. Only a browser is sure to resolve its `<random>.localhost`, so the Host is set by hand. */
export function peek(url: URL, form?: Record<string, string>): Promise<string> {
  const options = {
    host: '127.0.0.1',
    port: url.port,
    path: url.pathname,
    method: form ? 'POST' : 'GET',
    headers: { host: url.host, ...(form && { 'content-type': 'application/x-www-form-urlencoded' }) },
  };
  return new Promise((resolve, reject) => {
    request(options, (response) => resolve(text(response)))
      .on('error', reject)
      .end(form && new URLSearchParams(form).toString());
  });
}
