// Plain JavaScript, so that a worker can load it from the source as well as from `dist/`.
import { parentPort, workerData } from 'node:worker_threads';
import { getDocumentProxy } from 'unpdf';

const pdf = await getDocumentProxy(workerData, { verbosity: 0, isEvalSupported: false });
parentPort?.postMessage({ pages: pdf.numPages, info: (await pdf.getMetadata()).info });
for (let number = 1; number <= pdf.numPages; number++) {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  const pieces = items.flatMap((item) =>
    'str' in item ? [{ text: item.str, endsLine: item.hasEOL, y: item.transform[5], size: item.height }] : [],
  );
  parentPort?.postMessage({ pieces });
  page.cleanup();
}
