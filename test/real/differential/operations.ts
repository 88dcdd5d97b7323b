const out = (page) => page.$eval('#out', (node) => node.value);
const heading = (frame) =>
  frame.waitForSelector('h1').then((node) => node.evaluate((one) => one.textContent));
const echoed = (page) => page.evaluate(() => JSON.parse(document.querySelector('pre').textContent));
const leading = async (page, act) => (await Promise.all([page.waitForNavigation(), act()]))[0];
const fetchText = (page, path) =>
  page.evaluate(
    (url) =>
      fetch(url).then(
        (answer) => answer.text(),
        () => 'failed',
      ),
    path,
  );
const chosen = (page) => page.$eval('#file', async ({ files: [file] }) => [file.name, await file.text()]);
const heard = async (page, event, act) =>
  (await Promise.all([new Promise((resolve) => page.once(event, resolve)), act()]))[0];

/** The operation after one of these gets a new tab. */
export const CHANGE_THEIR_TAB = [
  'scroll',
  'answer dialogs',
  'set the viewport',
  'size the window and its contents',
  'prefer the dark',
  'be in a place',
  'add a header',
  'answer a request',
  'block a request',
  'run a script in each new page',
  'expose a function',
  'record a trace',
];

/** What agents do every day. Each starts on the site's first page, freshly loaded, and gives what it found. */
export const OPERATIONS = {
  'read the title': ({ page }) => page.title(),
  'read the HTML': async ({ page }) => (await page.content()).includes('<h1>Home</h1>'),
  'read a shadow root': ({ page }) => page.$eval('#host', (host) => host.shadowRoot.textContent),
  'read the accessibility tree': ({ page, client }) => client.outline(page),
  'read a frame': ({ page }) => heading(page.frames().find((frame) => frame.url().endsWith('/second'))),
  'read a frame of another site': ({ page }) =>
    heading(page.frames().find((frame) => frame.url().endsWith('/frame'))),
  'follow a link': async ({ page }) => (await leading(page, () => page.click('#second'))).status(),
  'follow a redirect': async ({ page, site }) => (await page.goto(`${site.origin}/moved`)).url(),
  'meet a 404': async ({ page, site }) => (await page.goto(`${site.origin}/nothing`)).status(),
  reload: async ({ page }) => (await page.reload()).status(),
  async 'go back and forward'({ page }) {
    await leading(page, () => page.click('#second'));
    await page.goBack();
    const back = await page.title();
    await page.goForward();
    return [back, await heading(page)];
  },
  async 'send the headers of a typed address'({ page, site }) {
    await page.goto(`${site.origin}/echo`);
    const { headers } = await echoed(page);
    return ['site', 'mode', 'user'].map((name) => headers[`sec-fetch-${name}`]);
  },
  click: ({ page }) => page.click('#press').then(() => out(page)),
  'double-click': ({ page, client }) => client.click(page, '#press', { count: 2 }).then(() => out(page)),
  'right-click': ({ page, client }) =>
    client.click(page, '#press', { button: 'right' }).then(() => out(page)),
  hover: ({ page }) => page.hover('#press').then(() => page.$eval('#press', (node) => node.title)),
  type: ({ page }) => page.type('#name', 'Zoë 東京').then(() => page.$eval('#name', (node) => node.value)),
  async 'press keys'({ page }) {
    await page.type('#name', 'abc');
    for (const key of ['ArrowLeft', 'Backspace', 'Tab']) await page.keyboard.press(key);
    return page.$eval('#name', (node) => [node.value, document.activeElement.id]);
  },
  tick: ({ page }) => page.click('#tick').then(() => page.$eval('#tick', (node) => node.checked)),
  select: ({ page, client }) => client.select(page, '#size', 'M'),
  async 'submit a form'({ page }) {
    await page.type('#word', 'a&b');
    await leading(page, () => page.keyboard.press('Enter'));
    return (await echoed(page)).body;
  },
  async drag({ page }) {
    const centres = await page.$$eval('#drag, #drop', (nodes) =>
      nodes.map((node) => node.getBoundingClientRect().top + 8),
    );
    await page.mouse.move(20, centres[0]);
    await page.mouse.down();
    await page.mouse.move(20, centres[1], { steps: 5 });
    await page.mouse.move(30, centres[1], { steps: 5 });
    await page.mouse.up();
    await page.waitForFunction(() => document.querySelector('#out').value);
    return out(page);
  },
  async scroll({ page, client }) {
    await page.mouse.move(5, 5);
    await (await client.session(page)).send('Input.dispatchMouseEvent', {
      type: 'mouseWheel',
      x: 5,
      y: 5,
      deltaX: 0,
      deltaY: 300,
    });
    return (await page.waitForFunction(() => scrollY >= 300 && scrollY)).jsonValue();
  },
  async 'answer dialogs'({ page }) {
    page.on('dialog', (dialog) => (dialog.type() === 'prompt' ? dialog.accept('Ada') : dialog.dismiss()));
    await page.click('#ask');
    return out(page);
  },
  'set a file': ({ page, client, file }) => client.upload(page, '#file', file).then(() => chosen(page)),
  'choose a file': ({ page, client, file }) =>
    client.chooseFile(page, '#file', file).then(() => chosen(page)),
  'download by a link': ({ page, client }) => client.download(page, '#link'),
  'download by a POST': ({ page, client }) => client.download(page, '#post'),
  'download a blob': ({ page, client }) => client.download(page, '#blob'),
  'download in a popup': ({ page, client }) => client.download(page, '#popup'),
  'open a popup by script': async ({ page, client }) => heading(await client.popup(page, '#open')),
  'open a link in a new tab': async ({ page, client }) => heading(await client.popup(page, '#blank')),
  'take a screenshot': async ({ page }) =>
    Buffer.from(await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 100 } })).toString(
      'hex',
      0,
      24,
    ),
  'take one of the whole page': async ({ page }) =>
    Buffer.from(await page.screenshot({ fullPage: true })).readInt32BE(20) > 3000,
  'print to PDF': async ({ page }) => Buffer.from(await page.pdf()).toString('latin1', 0, 4),
  'set the viewport': ({ page, client }) =>
    client.resize(page, { width: 500, height: 400 }).then(() => page.evaluate('[innerWidth, innerHeight]')),
  async 'size the window and its contents'({ page, client }) {
    const session = await client.session(page);
    const { windowId } = await session.send('Browser.getWindowForTarget');
    await session.send('Browser.setWindowBounds', { windowId, bounds: { width: 900, height: 700 } });
    await page.waitForFunction(() => outerWidth === 900);
    await session.send('Browser.setContentsSize', { windowId, width: 760, height: 480 });
    return (await page.waitForFunction(() => innerWidth === 760 && [innerWidth, innerHeight])).jsonValue();
  },
  async 'be a phone'({ client, site }) {
    const page = await client.phone();
    await page.goto(site.origin);
    await page.tap('#press');
    return [await out(page), await page.evaluate('[innerWidth, navigator.userAgent]')];
  },
  'prefer the dark': ({ page, client }) =>
    client.dark(page).then(() => page.evaluate('matchMedia("(prefers-color-scheme: dark)").matches')),
  'be in another time zone': async ({ client }) =>
    (await client.abroad('Asia/Tokyo')).evaluate('new Date(0).getHours()'),
  async 'be in a place'({ page, client, site }) {
    await client.locate(page, site.origin, { latitude: 48, longitude: 2 });
    return page.evaluate(
      () =>
        new Promise((resolve, reject) =>
          navigator.geolocation.getCurrentPosition(({ coords }) => resolve(coords.latitude), reject),
        ),
    );
  },
  async 'use the clipboard'({ page, client, site }) {
    await client.allowClipboard(page, site.origin);
    return page.evaluate(() =>
      navigator.clipboard.writeText('Copied').then(() => navigator.clipboard.readText()),
    );
  },
  async "trust a site's own certificate"({ client, site }) {
    const page = await client.trusting();
    await page.goto(site.secureOrigin);
    return page.title();
  },
  async 'give basic auth'({ client, site }) {
    const page = await client.loggedIn({ username: 'ada', password: 'open-sesame' });
    return (await page.goto(`${site.origin}/private`)).text();
  },
  async 'set and read cookies'({ page, client, site }) {
    await client.setCookie(client.context, { name: 'tea', value: 'green', url: site.origin });
    await page.evaluate('document.cookie = "jam=plum"');
    const cookies = await client.context.cookies();
    return [
      await page.evaluate('document.cookie.includes("tea=green")'),
      cookies.some(({ name }) => name === 'jam'),
    ];
  },
  async 'be two users'({ client, site }) {
    const seen = [];
    const contexts = [await client.newContext(), await client.newContext()];
    await client.setCookie(contexts[0], { name: 'user', value: 'ada', url: site.origin });
    for (const context of contexts) {
      const page = await context.newPage();
      await page.goto(`${site.origin}/second`);
      seen.push(await page.evaluate('[document.cookie, localStorage.length, localStorage.setItem("a", 1)]'));
      seen.push((await context.cookies()).length);
    }
    for (const context of contexts) await context.close();
    return seen;
  },
  async 'add a header'({ page, site }) {
    await page.setExtraHTTPHeaders({ 'x-agent': 'otter' });
    await page.goto(`${site.origin}/echo`);
    return (await echoed(page)).headers['x-agent'];
  },
  async 'read a response'({ page }) {
    const [response] = await Promise.all([
      page.waitForResponse((one) => one.url().endsWith('/data')),
      fetchText(page, '/data'),
    ]);
    return response.json();
  },
  'answer a request': ({ page, client }) =>
    client.answer(page, '/data', 'mine').then(() => fetchText(page, '/data')),
  'block a request': ({ page, client }) => client.answer(page, '/data').then(() => fetchText(page, '/data')),
  async 'go offline'({ page, client }) {
    await client.offline(page, true);
    return fetchText(page, '/data').finally(() => client.offline(page, false));
  },
  async 'run a script in each new page'({ page, client }) {
    await client.onNewDocument(page, 'window.early = document.readyState');
    await page.reload();
    return page.evaluate('early');
  },
  'expose a function': ({ page }) =>
    page.exposeFunction('twice', (n) => 2 * n).then(() => page.evaluate('twice(21)')),
  'hear the console': async ({ page }) =>
    (await heard(page, 'console', () => page.evaluate('console.log("said", 1)'))).text(),
  'hear an exception': async ({ page }) =>
    (await heard(page, 'pageerror', () => page.evaluate('setTimeout(() => { throw new Error("oops") })')))
      .message,
  'run a worker': ({ page }) =>
    page.evaluate(
      'new Promise((resolve) => { new Worker("/worker.js").onmessage = ({ data }) => resolve(data) })',
    ),
  'use a WebSocket': ({ page }) =>
    page.evaluate(`new Promise((resolve) => {
      const socket = new WebSocket('ws://' + location.host);
      Object.assign(socket, { onopen: () => socket.send('hello'), onmessage: ({ data }) => resolve(data) });
    })`),
  'record a trace': ({ page, client }) => client.trace(page),
};
