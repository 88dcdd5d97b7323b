import { join } from 'node:path';
import CDP from 'chrome-remote-interface';
import { startCli } from '../support/cli.ts';
import { startLoggingServer } from '../support/logging-server.ts';
import { scratchDir } from '../support/scratch.ts';

/** An attempt in the real CLI, whose product only passes its URLs on and waits. The benchmark drives it. */
export async function holdAttempt(startUrl: string, flags: string[] = []) {
  let onProduct: (found: { env: Record<string, string>; end(): void }) => void;
  const product = new Promise<Parameters<typeof onProduct>[0]>((resolve) => {
    onProduct = resolve;
  });
  const desk = await startLoggingServer({
    '/': ({ body }, response) => {
      response.flushHeaders();
      const alive = setInterval(() => response.write(' '), 30_000).unref();
      const end = () => {
        clearInterval(alive);
        response.end();
      };
      onProduct({ env: JSON.parse(`${body}`), end });
    },
  });
  const script = `fetch('${desk.otherOrigin}', { method: 'POST', body: JSON.stringify(process.env) }).then((r) => r.text())`;
  const cwd = scratchDir({
    'task.json': {
      id: 'bench',
      prompt: 'Wait.',
      start_url: startUrl,
      timeout: '1h',
      checks: [{ visited: '*' }],
    },
    'product.json': { id: 'bench', command: ['node', '-e', script] },
  });
  const { done, output } = startCli(
    ['run', 'task.json', '--product', 'product.json', '--out', 'out', ...flags],
    { cwd },
  );
  const { env, end } = await Promise.race([
    product,
    done.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return {
    output,
    url: env.TABWITNESS_ATTEMPT_URL,
    socketUrl: env.TABWITNESS_CDP_WS_URL,
    dir: join(cwd, 'out/attempts/bench-1'),
    async finish() {
      end();
      await done;
      desk.close();
    },
  };
}

/** A raw CDP session on a browser's first tab. */
export async function firstTab(socketUrl: string) {
  const client = await CDP({ target: socketUrl, local: true });
  const { targetId } = (await client.Target.getTargets()).targetInfos.find(({ type }) => type === 'page');
  const { sessionId } = await client.Target.attachToTarget({ targetId, flatten: true });
  const send = (method: string, params = {}) => client.send(method, params, sessionId);
  await send('Page.enable');
  const goto = (url: string) => Promise.all([client.Page.loadEventFired(), send('Page.navigate', { url })]);
  return { send, goto, close: () => client.close() };
}
