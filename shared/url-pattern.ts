/** In a pattern, `*` matches anything but `?` and `#`. One without a query or fragment ignores the URL's. */
export function matchesUrl(pattern: string, url: string): boolean {
  const [patternPath, patternQuery, patternFragment] = split(encode(pattern));
  const [path, query = '', fragment = ''] = split(url);
  return (
    (matchesPart(patternPath, path) || matchesPart(`${patternPath}/`, path, isBareOrigin(path))) &&
    (patternQuery === undefined || matchesPart(patternQuery, query)) &&
    (patternFragment === undefined || matchesPart(patternFragment, fragment))
  );
}

/**
 * The pattern as a regular expression over a URL with no fragment, for the browser's own matcher.
 * `*` matches anything but `?` and `#`, and a pattern without a query ignores the URL's.
 */
export function urlPatternSource(pattern: string): string {
  const [path, query] = split(encode(pattern));
  const source = (part: string): string =>
    part.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replace(/\*+/g, '[^?#]*');
  // A pattern with no path also matches a bare origin, slash and all. The browser's RE2 has no lookahead.
  const origin = path.replace(/^\*(?!:)/, '*://*');
  const paths = /^[^/]*:\/\/[^/]*$/.test(origin)
    ? `(${source(path)}|${source(origin).replaceAll('[^?#]', '[^/?#]')}/)`
    : source(path);
  const queries = query === undefined ? '(\\?.*)?' : `(\\?${source(query)})${/^\**$/.test(query) ? '?' : ''}`;
  return `^${paths}${queries}(#.*)?$`;
}

/** The pattern as the browser's plain filters, whose `*` also runs on into a query. They have no size limit. */
export function urlPatternFilters(pattern: string): string[] {
  const [path, query] = split(encode(pattern));
  const starts = /^[^/]*:\/\/[^/]+$/.test(path) ? [path, `${path}/`] : [path];
  const ends = query === undefined ? ['|', '?', '#'] : [`?${query}|`, `?${query}#`];
  return starts.flatMap((start) => ends.map((end) => `|${start}${end}`.replace(/^\|\*/, '')));
}

/** People type `Ferry times` and `café`, which a browser sends percent-encoded. */
function encode(pattern: string): string {
  return pattern.replace(/[^!-~\p{Surrogate}]+/gu, encodeURIComponent);
}

function split(url: string): [path: string, query: string | undefined, fragment: string | undefined] {
  const [, path = '', query, fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(url) ?? [];
  return [path, query, fragment];
}

function isBareOrigin(path: string): boolean {
  return /^[a-z]+:\/\/[^/]*\/$/.test(path);
}

/** Places each literal piece as early as it fits, so no pattern can backtrack without end. */
function matchesPart(pattern: string, text: string, applies = true): boolean {
  if (!applies) return false;
  const [first = '', ...pieces] = pattern.split('*');
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const [index, piece] of pieces.entries()) {
    const isLast = index === pieces.length - 1;
    const found = isLast ? text.length - piece.length : text.indexOf(piece, position);
    if (found < position || !text.startsWith(piece, found) || /[?#]/.test(text.slice(position, found)))
      return false;
    position = found + piece.length;
  }
  return position === text.length;
}
