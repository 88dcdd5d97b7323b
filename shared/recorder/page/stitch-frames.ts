import type { Redactor } from '../redaction/redactor.ts';
import type { DocumentReading, FrameReading } from './in-page/page-world.ts';

type Stitched = { dom: string; text: string };
type Rules = { redactor: Redactor; loginOrigins(url: string): boolean };

/** Joins the readings of a tab's frames into one HTML document and one text. */
export function stitchFrames(
  top: FrameReading,
  others: FrameReading[],
  rules: Rules,
): Stitched & { unread: number } {
  const unplaced = new Set(others);
  let unread = 0;

  const find = (frame: DocumentReading['frames'][number]): DocumentReading | undefined => {
    if ('dom' in frame) return frame;
    // Frames in shadow roots have no index, so several can share a path.
    const candidates = [...unplaced].filter(({ path }) => path.join() === frame.path.join());
    const found = candidates.find(({ url }) => url === frame.url) ?? candidates[0];
    if (found) unplaced.delete(found);
    else if (frame.url.startsWith('http')) unread++;
    return found;
  };

  const stitch = (reading: DocumentReading | undefined): Stitched => {
    if (!reading || rules.loginOrigins(reading.url)) return { dom: '', text: '' };
    const frames = reading.frames.map((frame) => stitch(find(frame)));
    return {
      dom: fill(reading.dom, (kind, index) =>
        kind === 'm'
          ? escapeAttribute(rules.redactor.field(reading.masked[index] ?? ''))
          : // Once it is escaped, the names of a frame's fields can't be read.
            escapeAttribute(rules.redactor.body(frames[index]?.dom ?? '', 'received')),
      ),
      text: fill(reading.text, (_, index) => frames[index]?.text ?? ''),
    };
  };

  const { dom, text } = stitch(top);
  return { dom, text: text.replace(/\n{3,}/g, '\n\n'), unread };
}

export function hasForeignFrames({ frames }: DocumentReading): boolean {
  return frames.some((frame) => !('dom' in frame) || hasForeignFrames(frame));
}

function fill(template: string, part: (kind: string, index: number) => string): string {
  return template
    .split('\0')
    .map((piece, at) => (at % 2 === 0 ? piece : part(piece.charAt(0), Number(piece.slice(1)))))
    .join('');
}

function escapeAttribute(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('"', '&quot;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
