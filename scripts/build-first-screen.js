import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const source = (name) => fileURLToPath(new URL(`../web/first-screen/${name}`, import.meta.url));
const BROWSER_GLOBALS = ['location', 'localStorage', 'matchMedia', 'addEventListener', 'setInterval'];

/** The daemon draws what the app shows before any lazy part has arrived. */
const neverLoad = {
  name: 'never-load',
  transform: {
    filter: { id: /\.tsx?$/ },
    handler: (code) => code.replace(/(?<!typeof )\bimport\('[^']+'\)/g, 'new Promise(() => {})'),
  },
};

/** Writes the daemon's copy of the inbox. */
export function buildFirstScreen(outDir) {
  return build({
    input: source('draw.tsx'),
    logLevel: 'warn',
    tsconfig: source('../tsconfig.json'),
    transform: { inject: Object.fromEntries(BROWSER_GLOBALS.map((name) => [name, [source('no-browser.ts'), name]])) },
    plugins: [neverLoad],
    output: { file: join(outDir, 'first-screen.cjs'), format: 'cjs', minify: true },
  });
}

export async function openingScript() {
  const { output } = await build({ input: source('open.ts'), write: false, output: { format: 'iife', minify: true } });
  return output[0].code.trim();
}
