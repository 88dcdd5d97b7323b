import { listOf, Text } from './fields.ts';
import { requestPattern } from './request-pattern.ts';

const Origin = Text;

/** The fields with which a task says where the product may go, and what it may not send. */
export const GUARD_FIELDS = {
  origins: listOf(Origin).optional().describe("Where the tabs may go. By default, the start URL's site."),
  login_origins: listOf(Origin).optional().describe('Where single sign-on may pass through.'),
  block: listOf(requestPattern({})).optional().describe('Requests that are never sent.'),
};
