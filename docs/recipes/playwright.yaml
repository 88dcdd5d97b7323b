id: my-playwright-agent
command: [node, playwright.mjs]
capabilities: { takeover: true }
