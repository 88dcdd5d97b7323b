id: my-puppeteer-agent
command: [node, puppeteer.mjs]
capabilities: { takeover: true }
