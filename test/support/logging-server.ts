import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';

export type Answer = {
  status?: number;
  type?: string;
  headers?: Record<string, string | string[]>;
  body?: string | Buffer;
};
export type Logged = {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  answer?: Answer;
};
/** A string is an HTML page. A function that gives nothing has answered, or will answer, by itself. */
export type Route = string | Answer | ((request: Logged, response: ServerResponse) => Answer | undefined);

export const json = (value: unknown, more: Answer = {}): Answer => ({
  type: 'application/json',
  body: JSON.stringify(value),
  ...more,
});
export const script = (body: string): Answer => ({ type: 'text/javascript', body });

/**
 * A loopback server that keeps its own log of what it received and answered. `origin` and `otherOrigin` are two
 * sites on it, so that a frame of the second gets a process of its own. A WebSocket on any path echoes.
 */
export async function startLoggingServer(routes: Record<string, Route>) {
  const log: Logged[] = [];
  const enter = ({ method = '', url, headers }: IncomingMessage, scheme: string) => {
    const entry: Logged = {
      method,
      url: `${scheme}://${headers.host}${url}`,
      headers,
      body: Buffer.alloc(0),
    };
    if (url !== '/favicon.ico') log.push(entry);
    return entry;
  };
  const server = createServer(async (request, response) => {
    const entry = enter(request, 'http');
    entry.body = Buffer.concat(await request.toArray().catch(() => []));
    const route = routes[new URL(entry.url).pathname] ?? { status: 404, body: 'Not found' };
    const answer =
      typeof route === 'function'
        ? route(entry, response)
        : typeof route === 'string'
          ? { body: route }
          : route;
    if (!answer) return;
    const { status = 200, type = 'text/html; charset=utf-8', headers, body = '' } = answer;
    const filled = typeof body === 'string' ? body.replaceAll('OTHER_ORIGIN', otherOrigin) : body;
    entry.answer = { ...answer, status, body: filled };
    response.statusCode = status;
    for (const [name, value] of Object.entries({
      'content-type': type,
      'cache-control': 'no-store',
      ...headers,
    }))
      response.setHeader(name, value);
    response.end(filled);
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket, request) => {
    enter(request, 'ws').answer = { status: 101 };
    socket.on('message', (data, binary) => socket.send(data, { binary })).on('error', () => {});
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  const otherOrigin = `http://127.0.0.1:${port}`;
  return {
    log,
    origin: `http://localhost:${port}`,
    otherOrigin,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}
