import { defineConfig } from 'vite';
import { THEME } from '../../report/theme.ts';

export default defineConfig({
  base: '/console/',
  oxc: { jsx: { importSource: 'preact' } },
  plugins: [{ name: 'theme', transformIndexHtml: () => [{ tag: 'style', children: THEME }] }],
  build: {
    outDir: '../../../dist/console',
    emptyOutDir: true,
    // `light-dark()` must stay as written, to match the theme.
    target: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
