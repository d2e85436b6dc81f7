import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';

const web = (path) => fileURLToPath(new URL(`web/${path}`, import.meta.url));

/** scripts/build-web.js puts one hash in the folder's name. One in each file's would add 1 kB to the entry. */
const names = {
  entryFileNames: 'assets/[name].js',
  chunkFileNames: 'assets/[name].js',
  assetFileNames: 'assets/[name][extname]',
};

const quiet = { name: 'quiet', config: () => ({ logLevel: 'warn' }) };

export default defineConfig({
  root: web(''),
  base: './',
  logLevel: 'warn',
  worker: { rolldownOptions: { output: names } },
  build: {
    target: ['es2022', 'safari16'],
    emptyOutDir: true,
    reportCompressedSize: false,
    modulePreload: {
      polyfill: false,
      // The entry is already in the page.
      resolveDependencies: (_file, files) => files.filter((file) => file !== 'assets/main.js'),
    },
    rolldownOptions: {
      input: { main: web('main.tsx'), style: web('style.css') },
      output: names,
      preserveEntrySignatures: 'allow-extension',
      checks: { pluginTimings: false },
    },
  },
  plugins: [
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'worker',
      filename: 'sw.ts',
      // The daemon writes the manifest per device, and nothing is precached: see worker/sw.ts.
      manifest: false,
      injectRegister: false,
      injectManifest: { injectionPoint: undefined, rollupFormat: 'iife', buildPlugins: { vite: [quiet] } },
    }),
  ],
});
