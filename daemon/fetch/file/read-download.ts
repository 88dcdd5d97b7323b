import { type FetchedFile, FetchFailure } from '../answer.ts';
import type { Deadline } from '../deadline.ts';
import { type Extraction, type ExtractOptions, extractPage } from '../extract.ts';
import { escapeHtml } from '../page/escape-html.ts';
import { withoutControls } from '../page/tree.ts';
import { decodeResponse } from './charset.ts';
import { fileName, isPageType, isTextType, mimeOf, type TakenResponse } from './kind.ts';
import { readPdf } from './pdf.ts';

/** `url` is the page's address as its scripts left it. */
export type PageReading = { extraction: Extraction; caveats: string[]; files: FetchedFile[]; url?: string };

/** Reads a response from its bytes alone: a PDF, text, a page without its scripts, or any other file. */
export async function readDownload(
  download: TakenResponse,
  options: ExtractOptions,
  deadline: Deadline,
): Promise<PageReading> {
  const { url, bytes, contentType } = download;
  if (bytes.length === 0) throw new FetchFailure('empty', 'The response has no content.');
  const mime = mimeOf(download);
  if (isPageType(mime)) {
    return {
      extraction: deadline.run(() => extractPage({ url, html: decodeResponse(bytes, contentType) }, options)),
      caveats: [],
      files: [],
    };
  }
  // Only pages have a main part, or can be a shell.
  const whole = (html: string): Extraction => ({
    ...deadline.run(() => extractPage({ url, html }, { format: options.format })),
    barrier: undefined,
  });
  if (isTextType(mime)) {
    const text = withoutControls(decodeResponse(bytes, contentType));
    const extraction =
      options.format === 'html' ? whole(`<pre>${escapeHtml(text)}</pre>`) : { ...whole(''), content: text };
    return { extraction, caveats: [], files: [] };
  }
  const file: FetchedFile = { name: fileName(download, mime), mime, bytes };
  if (mime === 'application/pdf') {
    const { html, caveat } = await readPdf(bytes, 0.8 * deadline.left);
    return { extraction: whole(html), caveats: caveat ? [caveat] : [], files: [file] };
  }
  const extraction = whole(
    `<p><a href="${escapeHtml(url)}">${file.name}</a> (${escapeHtml(mime)}, ${bytes.length} bytes)</p>`,
  );
  if (mime.startsWith('image/')) extraction.images.push({ src: url, alt: '' });
  if (/^(video|audio)\//.test(mime))
    extraction.media.push({ kind: mime.startsWith('video') ? 'video' : 'audio', src: url });
  return { extraction, caveats: [], files: [file] };
}
