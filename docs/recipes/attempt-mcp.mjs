// An MCP server with the two things that a browser's tools can't do: ask for a person, and become a phone.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { switchDevice, takeoverState } from './attempt.mjs';

const server = new McpServer({ name: 'tabwitness-attempt', version: '1.0.0' });
const say = (text) => ({ content: [{ type: 'text', text }] });

server.registerTool(
  'ask_for_takeover',
  {
    description:
      'Ask a person to do one step in the tab. While the answer is "waiting" or "held", keep off the browser and call wait_for_takeover.',
    inputSchema: z.object({ reason: z.string() }),
  },
  async ({ reason }) => say(await takeoverState(reason)),
);
server.registerTool(
  'wait_for_takeover',
  { description: 'Go on waiting for the person. It is over at "handed_back" or "unanswered".' },
  async () => say(await takeoverState()),
);
server.registerTool(
  'switch_device',
  {
    description: 'Make the browser a phone or a desktop.',
    inputSchema: z.object({ device: z.enum(['phone', 'desktop']) }),
  },
  async ({ device }) => say((await switchDevice(device)).device),
);

await server.connect(new StdioServerTransport());
