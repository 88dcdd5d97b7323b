import { createServer } from 'node:net';
import CDP from 'chrome-remote-interface';
import { testEnv } from './cli.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await new Promise((resolve) => server.once('listening', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Does to a launched browser what Chromium, the system or its owner might, through a debugging port. */
export async function browserHands(moreFlags: string[] = []) {
  const port = await freePort();
  const env = testEnv();
  env.TABWITNESS_BROWSER_ARGS += ` --remote-debugging-port=${port} ${moreFlags.join(' ')}`;

  const using = async (target, work) => {
    const client = await CDP({ port, target, local: true });
    return work(client).finally(() => client.close().catch(() => {}));
  };
  const inBrowser = async (work) => using((await CDP.Version({ port })).webSocketDebuggerUrl, work);
  const findWorker = async () =>
    (await CDP.List({ port })).find(
      ({ type, url }) => type === 'service_worker' && url.endsWith('/background.js'),
    );
  return {
    env,
    port,
    inBrowser,
    /** Evaluates in the extension's worker, and leaves no inspector on it. */
    inWorker: async (expression: string) =>
      using(await findWorker(), async ({ Runtime }) => {
        const answer = await Runtime.evaluate({ expression, awaitPromise: true, returnByValue: true });
        if (answer.exceptionDetails) throw new Error(answer.result.description);
        return answer.result.value;
      }),
    stopWorker: async () =>
      using(
        (await CDP.List({ port })).findLast(({ type }) => type === 'page'),
        async ({ ServiceWorker }) => {
          await ServiceWorker.enable();
          await ServiceWorker.stopAllWorkers();
        },
      ),
  };
}
