import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';

const web = (path) => fileURLToPath(new URL(`web/${path}`, import.meta.url));

const quiet = { name: 'quiet', config: () => ({ logLevel: 'warn' }) };

export default defineConfig({
  root: web(''),
  logLevel: 'warn',
  build: {
    target: ['es2022', 'safari16'],
    emptyOutDir: true,
    reportCompressedSize: false,
    modulePreload: {
      polyfill: false,
      // The entry is already in the page.
      resolveDependencies: (_file, files) => files.filter((file) => !file.startsWith('assets/main-')),
    },
    rolldownOptions: {
      input: { main: web('main.tsx'), style: web('style.css') },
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
