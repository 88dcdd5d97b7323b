import { runTool } from './run-tool.js';

for (const browser of ['chrome', 'firefox']) {
  runTool('wxt', 'wxt', ['zip', '--browser', browser]);
  console.log(`dist/extension/tabwitness-${browser}.zip`);
}
