import { upgradeWebSocket } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import type { WebSocket } from 'ws';
import type { Admitted } from './gate.ts';

/** A route that upgrades, and hands over the plain `ws` socket. */
export function socketRoute(onOpen: (socket: WebSocket, c: Context<Admitted>) => void): MiddlewareHandler {
  return upgradeWebSocket((c) => ({ onOpen: (_, { raw }) => onOpen(raw as WebSocket, c) }));
}
