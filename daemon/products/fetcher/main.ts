import { webFetchMetadata } from '../../fetch/answer.ts';
import { Fetcher } from '../../fetch/fetcher.ts';
import { handIn } from '../fetch-answer.ts';

/** For closing the tab, writing the answer and exiting. */
const LEAVING_MS = 2000;

const {
  TABWITNESS_START_URL: url,
  TABWITNESS_CDP_WS_URL: socketUrl,
  TABWITNESS_ATTEMPT_URL: attemptUrl,
} = process.env;
if (!url || !socketUrl || !attemptUrl)
  throw new Error('The fetcher needs a tab. Start it with `tabwitness run`, and without --browser none.');

const [fetcher, attempt] = await Promise.all([Fetcher.connect(socketUrl), fetch(attemptUrl)]);
const { time_left_ms } = (await attempt.json()) as { time_left_ms: number };
const answer = await fetcher.fetch(url, { timeoutMs: Math.max(time_left_ms - LEAVING_MS, time_left_ms / 2) });
await fetcher.close();

const { ok, problem = '', reason, net_error, status, final_url, metadata } = answer;
if (ok && reason) console.error(reason);
const response = {
  status_code: status,
  final_url,
  title: metadata.title,
  request_failed: ['network', 'redirect_loop', 'timeout', 'browser'].includes(problem),
  blocked: problem === 'blocked',
  error: ok ? undefined : reason,
  net_error,
};
handIn({ ...answer, metadata: webFetchMetadata(answer), response }, process.env);
