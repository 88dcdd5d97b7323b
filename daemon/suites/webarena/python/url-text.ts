import { domainToASCII } from 'node:url';
import { cut, strip, stripEnd, stripStart } from './text.ts';

/** Percent-decodes, and never fails: a bad escape stays, and bad UTF-8 becomes U+FFFD. */
export function unquote(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** The fields of a query or form, in order, blank ones included. */
export function formFields(text: string): [string, string][] {
  return text
    .split('&')
    .filter(Boolean)
    .map((field) => {
      const [name, value] = cut(field.replaceAll('+', ' '), '=');
      return [unquote(name), unquote(value)];
    });
}

export interface UrlParts {
  scheme: string;
  authority: string;
  path: string;
  query: string;
  fragment: string;
}

export function splitUrl(url: string): UrlParts {
  const [, scheme = '', authority = '', path = '', query = '', fragment = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(url) ?? [];
  return { scheme: scheme.toLowerCase(), authority, path, query, fragment };
}

export function joinUrl({ scheme, authority, path, query, fragment }: UrlParts): string {
  return `${scheme && `${scheme}:`}${authority && `//${authority}`}${path}${query && `?${query}`}${fragment && `#${fragment}`}`;
}

const DEFAULT_PORTS: Record<string, number> = { http: 80, https: 443, ws: 80, wss: 443, ftp: 21 };
const ESCAPED_IN_PATH = /[^\w.~:/#[\]@!$&'()*+,;=-]+/g;
const ESCAPED_IN_QUERY = /[^\w.~:/?[\]@!$'()*+,;-]+/g;
const ESCAPED_IN_FRAGMENT = /[^\w.~=-]+/g;

/** The form that url-normalize 2.2.1 gives. The `URL` class differs: it keeps `%2F` and doubled slashes. */
export function canonicalUrl(url: string): string {
  const tidy = stripEnd(withScheme(url).replaceAll('#!', '?_escaped_fragment_='), '&? ');
  const { scheme, authority, path, query, fragment } = splitUrl(strip(tidy).replace(/[\t\r\n]/g, ''));
  const fields = query.split('&').filter(Boolean);
  return joinUrl({
    scheme,
    authority: canonicalAuthority(authority, scheme),
    path: canonicalPath(requote(path, ESCAPED_IN_PATH), scheme),
    query: fields.map(canonicalField).join('&'),
    fragment: requote(fragment, ESCAPED_IN_FRAGMENT),
  });
}

function withScheme(url: string): string {
  if (url === '' || url === '-' || /^\/(?!\/)/.test(url)) return url;
  if (!url.slice(0, 7).includes(':')) return `https://${stripStart(url, '/')}`;
  return url.replace(/^(https?|ftps?):\/*/i, '$1://');
}

function canonicalAuthority(authority: string, scheme: string): string {
  const user = authority.slice(0, authority.indexOf('@') + 1);
  const [name, writtenPort] = cut(authority.slice(user.length), ':');
  const host = strip(name.toLowerCase(), '.');
  const port = /^\d+$/.test(writtenPort) ? Number(writtenPort) : writtenPort;
  return [
    user === '@' || user === ':@' ? '' : user,
    /[^ -~]/.test(host) ? domainToASCII(host) : host,
    port === '' || port === DEFAULT_PORTS[scheme] ? '' : `:${port}`,
  ].join('');
}

function canonicalPath(path: string, scheme: string): string {
  if (!['', 'http', 'https', 'ftp', 'file'].includes(scheme)) return path;
  const kept: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '..') kept.pop();
    else if (segment !== '' && segment !== '.') kept.push(segment);
  }
  if (/(?:^|\/)\.{0,2}$/.test(path)) kept.push('');
  return `${scheme || path.startsWith('/') ? '/' : ''}${kept.join('/')}`;
}

function canonicalField(field: string): string {
  const [name, value] = cut(field, '=').map((part) => requote(part, ESCAPED_IN_QUERY));
  return value ? `${name}=${value}` : `${name}`;
}

function requote(text: string, escaped: RegExp): string {
  return unquote(text)
    .normalize('NFC')
    .replace(escaped, (run) => Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'));
}
