import { defineConfig } from 'wxt';

const EVERY_BROWSER = [
  'alarms',
  'browsingData',
  'declarativeNetRequest',
  'scripting',
  'storage',
  'tabs',
  'unlimitedStorage',
  'webNavigation',
  'webRequest',
];

export default defineConfig({
  srcDir: 'extension',
  outDir: 'dist/extension',
  outDirTemplate: '{{browser}}',
  imports: false,
  vite: () => ({ oxc: { jsx: { importSource: 'preact' } } }),
  manifest: ({ browser }) => ({
    name: 'Tabwitness',
    description: 'Drives and records the tabs of a Tabwitness attempt, and no others.',
    permissions: browser === 'firefox' ? EVERY_BROWSER : [...EVERY_BROWSER, 'debugger', 'tabGroups'],
    host_permissions: ['<all_urls>'],
  }),
});
