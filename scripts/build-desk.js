import { fileURLToPath } from 'node:url';
import { build } from 'vite';

/** Builds the page of `farhand open`. It shares sources with the phone app, but no bundle. */
export function buildDesk(outDir) {
  return build({
    configFile: false,
    root: fileURLToPath(new URL('../web/desk', import.meta.url)),
    logLevel: 'warn',
    build: { outDir, emptyOutDir: true, assetsInlineLimit: 0, modulePreload: false, reportCompressedSize: false },
  });
}
