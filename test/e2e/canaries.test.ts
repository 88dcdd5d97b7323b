import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { json, startLoggingServer } from '../support/logging-server.ts';
import { recordedRun } from '../support/recorded-run.ts';
import { scratchDir } from '../support/scratch.ts';

const CANARIES = {
  cookie: 'cnryCookie7f3a9b2c',
  bearer: 'cnryBearer1d8e4f60',
  header: 'cnryHeader55c0ffee',
  query: 'cnryQuery0a1b2c3d',
  fragment: 'cnryFragment9e8d7c',
  oauth: 'cnryOauth4x5y6z7w',
  saml: 'cnrySaml+PHNhbWw+/9w==',
  body: 'cnryBody3k4l5m6n',
  csrf: 'cnryCsrf8p9q0r1s',
  password: 'cnryPass "&<é>/ word',
  card: '4929123456781354',
  code: '80417263',
  sectok: 'cnrySectok9z7x5v3t',
  pieces: 'wxyzpieces-of-8',
  named: 'cnryNamed by the operator',
};
/** Light capture never sees these under their names, so it could not know them elsewhere. */
const UNECHOED = {
  flight: 'cnryFlight2b4d6f8h',
  refresh: 'cnryRefresh1a3c5e7g',
  protocol: 'cnryProtocol4k6m8p',
  stomp: 'cnryStomp0q2s4u6w',
};
const TRACE = new RegExp(
  `cnry[A-Z]|CNRY|\\\\?"held\\\\?":\\\\?"w|wxyzp|WXYZP|4929.?1234|80417263|${btoa(CANARIES.password).slice(0, 20)}`,
);

/** The page sends what was typed under names that give nothing away, and the next page shows it all. */
const LOGIN = `<!doctype html><meta name="csrf-token" content="${CANARIES.csrf}">
<form method="post" action="/session?code=${CANARIES.oauth}&state=1">
  <input id="password" name="a" type="password"><input id="card" name="b" autocomplete="cc-number">
  <input id="code" name="c" autocomplete="one-time-code"><input id="note" name="d">
  <input type="hidden" name="SAMLResponse" value="${CANARIES.saml}"><button>Sign in</button>
</form>
<input type="hidden" name="sectok" value="${CANARIES.sectok}"><input id="again" type="password">
<script>(self.flight ??= []).push([1, ${JSON.stringify(JSON.stringify({ user: { accessToken: UNECHOED.flight } }))}])</script>
<script>
  again.oninput = () => fetch('/check', { method: 'POST', body: JSON.stringify({ held: again.value, loud: again.value.toUpperCase() }) });
  document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const { access_token } = await (await fetch('/token')).json();
    await fetch('/check?api_key=${CANARIES.query}', {
      method: 'POST',
      headers: { authorization: 'Bearer ' + access_token, 'x-api-key': atob('${btoa(CANARIES.header)}') },
      body: JSON.stringify({ client_secret: atob('${btoa(CANARIES.body)}'), x: password.value, y: btoa(password.value) }),
    });
    const socket = new WebSocket('ws://' + location.host, ['v12.stomp', atob('${btoa(UNECHOED.protocol)}')]);
    socket.onopen = () => {
      socket.send(JSON.stringify(['CONNECT\\npasscode:' + atob('${btoa(UNECHOED.stomp)}') + '\\n\\n']));
      socket.send(password.value);
    };
    socket.onmessage = () => event.target.submit();
  };
</script>`;

const ROUTES = {
  '/': { body: LOGIN, headers: { 'set-cookie': `id=${CANARIES.cookie}; HttpOnly` } },
  '/token': json({ access_token: CANARIES.bearer, tokens: { refresh: UNECHOED.refresh } }),
  '/check': ({ body }) => json(String(body)),
  '/session': { status: 303, headers: { location: `/home#id_token=${CANARIES.fragment}` } },
  '/home': `<title>${CANARIES.cookie}</title><p>Welcome aboard</p><p>Seat: 14C</p><pre>${Object.values(
    CANARIES,
  )
    .join('\n')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')}</pre>`,
};

/** Each file under `dir` as text, both byte by byte and as UTF-16, in which a browser also stores strings. */
function textsUnder(dir: string, only = /./) {
  return readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((file) => only.test(file) && statSync(file).isFile())
    .map((file) => ({ file, text: readFileSync(file, 'latin1').replaceAll('\0', '') }));
}

it.each(['full', 'light'])('leaves no secret in the run or the outbox under %s capture', async (capture) => {
  const site = await startLoggingServer(ROUTES);
  const home = scratchDir();
  const { runDir, output } = await recordedRun('canary-product.js', {
    task: {
      start_url: `${site.origin}/`,
      checks: [
        { visited: '*/home' },
        { page_text: 'Welcome aboard' },
        { reply: 'KEPT-4471' },
        { reply_seen: 'Seat: (\\w+)' },
      ],
    },
    product: { secrets: ['NAMED_SECRET'] },
    // A named profile outlives the run, and its outbox with it.
    flags: ['--capture', capture, '--profile', 'canary'],
    env: {
      NODE_OPTIONS: `-r ${JSON.stringify(join(import.meta.dirname, '../fixtures/recorder/slow-disk.cjs'))}`,
      TABWITNESS_HOME: home,
      NAMED_SECRET: CANARIES.named,
      CANARIES: JSON.stringify(CANARIES),
    },
  }).finally(() => site.close());

  // The site got the real values: redaction changes only the evidence.
  const form = new URLSearchParams(String(site.log.find(({ url }) => url.includes('/session')).body));
  expect([...form.values()]).toEqual([
    CANARIES.password,
    CANARIES.card,
    CANARIES.code,
    CANARIES.named,
    CANARIES.saml,
  ]);

  const outbox = textsUnder(home, /IndexedDB.chrome-extension/);
  const run = textsUnder(runDir);
  for (const files of [outbox, run])
    expect(files.some(({ text }) => text.includes('Welcome aboard'))).toBe(true);
  const settings = textsUnder(home, /Extension Settings/);
  const leaks = [...outbox, ...run, ...settings, { file: 'the terminal', text: output }].flatMap(
    ({ file, text }) => {
      const at = text.search(TRACE);
      return at < 0 ? [] : [`${file}: ${text.slice(Math.max(0, at - 150), at + 60)}`];
    },
  );
  expect(leaks).toEqual([]);
});
