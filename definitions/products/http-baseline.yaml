id: http-baseline
description: A baseline for Web Fetch. It makes one GET, follows redirects, runs no script, and answers with what came.
kind: command
command: [node, ../../dist/daemon/products/http-baseline/main.js]
