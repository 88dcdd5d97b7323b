// Node takes longer to find and link our many modules than to run them, so each program is joined into a few files.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'rolldown';
import { ROOT } from './run-tool.js';

const DAEMON = join(ROOT, 'dist/daemon');
/** Every run loads these, and they come in some 200 files. NOTICE credits them. */
const JOINED = ['zod', 'yaml', 'hono', '@hono/node-server'];
const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const PACKAGES = Object.keys(dependencies).filter((name) => !JOINED.includes(name));

/**
 * Replaces the compiled `main.js` of each program. The modules stay beside it, for the API.
 * @returns {Promise<unknown>}
 */
export function bundlePrograms() {
  const mains = readdirSync(DAEMON, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /(^|[\\/])main\.js$/.test(file),
  );
  return Promise.all(mains.map((main) => bundle(join(DAEMON, main, '..'))));
}

/** @param {string} dir */
function bundle(dir) {
  return build({
    input: join(dir, 'main.js'),
    platform: 'node',
    // The compiler has done its work, and nothing is to be translated again.
    tsconfig: false,
    external: (id) => PACKAGES.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins: [{ name: 'own-place', transform: (code, file) => withOwnPlace(code, relative(dir, file)) }],
    output: { dir, chunkFileNames: 'main-[name]-[hash].js' },
  });
}

/**
 * A module that looks for files beside itself must still find them.
 * @param {string} code
 * @param {string} path
 */
function withOwnPlace(code, path) {
  const url = JSON.stringify(path.replaceAll('\\', '/'));
  return code.replaceAll('import.meta.url', `new URL(${url}, import.meta.url).href`);
}
