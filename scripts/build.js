/** Writes dist/: the CLI, the daemon, the bridge and the phone app, with every dependency bundled in. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { buildDesk } from './build-desk.js';
import { buildFirstScreen } from './build-first-screen.js';
import { buildWeb } from './build-web.js';
import { licenceNotices } from './licence-notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

/** Parts of dependencies that Farhand's options never reach. Leaving them out shortens every start. */
const UNUSED = /^(pino|light-my-request|glob|duplexify|@fastify\/(ajv-compiler|fast-json-stringify-compiler))$/;
const leaveOutUnused = {
  name: 'leave-out-unused',
  resolveId: (id) => (UNUSED.test(id) ? `\0unused:${id}` : null),
  load: (id) => (id.startsWith('\0unused:') ? 'module.exports = { symbols: {} };' : null),
};

/** qrcode-terminal writes ESC as an octal escape, which strict code may not. */
const mendOctalEscapes = {
  name: 'mend-octal-escapes',
  transform: { filter: { id: /qrcode-terminal/ }, handler: (code) => code.replaceAll('\\033', '\\x1b') },
};

const bundle = (input) =>
  build({
    cwd: root,
    input,
    platform: 'node',
    logLevel: 'warn',
    external: ['bufferutil', 'utf-8-validate', '@lydell/node-pty'],
    // The `module` field of @xterm/headless names a file that the package lacks.
    resolve: {
      mainFields: ['module', 'main'],
      alias: { '@xterm/headless': '@xterm/headless/lib-headless/xterm-headless.mjs' },
    },
    plugins: [leaveOutUnused, mendOctalEscapes],
    output: {
      dir: dist,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
      minify: { mangle: false },
      // One character beyond Latin-1 doubles the memory in which V8 keeps a file's source.
      charset: 'ascii',
    },
  });

rmSync(dist, { recursive: true, force: true });
const bundles = await Promise.all([
  bundle({ cli: 'src/cli/main.ts' }),
  bundle({ daemon: 'src/cli/daemon-main.ts' }),
  bundle({ indexer: 'src/cli/indexer-main.ts' }),
  bundle({ 'vault-search': 'src/storage/vault/search-process.ts' }),
  bundle({ bridge: 'hooks/bridge.ts' }),
]);
await buildWeb(join(dist, 'web'));
await buildDesk(join(dist, 'desk'));
bundles.push(await buildFirstScreen(join(dist, 'web')));

const modules = bundles.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []));
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, modules));

const hash = createHash('sha256');
const files = readdirSync(dist, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
for (const file of files.map(({ parentPath, name }) => join(parentPath, name)).sort()) hash.update(readFileSync(file));
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
writeFileSync(join(dist, 'build.json'), JSON.stringify({ version, id: hash.digest('hex').slice(0, 12) }));
