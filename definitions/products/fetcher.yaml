id: fetcher
description: What "tabwitness fetch" does, as a product for Web Fetch. It loads the URL in a real tab, and answers in Markdown.
kind: command
command: [node, ../../dist/daemon/products/fetcher/main.js]
