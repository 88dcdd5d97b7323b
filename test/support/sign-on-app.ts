import { startLoggingServer } from './logging-server.ts';

export const PASSWORD = 'correct-horse-9';
export const SECOND_FACTOR = '730114';

const form = (action: string, field: string) =>
  `<h1>Sign on</h1><form method="post" action="${action}"><input ${field} name="given" autofocus></form>`;
const redirect = (location: string, cookie?: string) => ({
  status: 303,
  headers: { location, ...(cookie && { 'set-cookie': cookie }) },
});

/** An app at `origin`, whose login comes from `otherOrigin`. The sign-on's own login outlasts the app's. */
export async function startSignOnApp() {
  let session = 0;
  const pass = (cookie?: string) => redirect(`${server.origin}/callback?code=c0de${Date.now()}`, cookie);
  const server = await startLoggingServer({
    '/account': ({ headers }) =>
      headers.cookie?.includes(`app=session-number-${session}`)
        ? { body: '<h1>Your account</h1>Log out<script>setInterval(() => fetch("/ping"), 500)</script>' }
        : redirect(`${server.otherOrigin}/authorize?client=app`),
    '/callback': () => redirect('/account', `app=session-number-${session}`),
    '/ping': { status: 204 },
    '/authorize': ({ headers }) =>
      headers.cookie?.includes('sso=') ? pass() : { body: form('/password', 'type="password"') },
    '/password': ({ body }) => ({ body: `${body}` === `given=${PASSWORD}` ? form('/factor', '') : 'Wrong' }),
    '/factor': ({ body }) =>
      `${body}` === `given=${SECOND_FACTOR}` ? pass('sso=signed-on-for-a-day') : { body: 'Wrong' },
  });
  return { ...server, endSession: () => void session++ };
}
