/** Prints each figure beside a baseline from the same run. `npm run bench -- NAME` runs the files that match. */
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { cleanUp } from '../support/clean-up.js';

const wanted = process.argv.slice(2);
const files = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.js'))
  .filter((file) => !wanted.length || wanted.some((name) => file.includes(name)));

const show = (value, unit) => `${Number(value.toFixed(Math.abs(value) < 100 ? 1 : 0))} ${unit}`;
const print = (...cells) => console.log(cells.map((cell, column) => cell.padEnd([54, 11, 20][column] ?? 0)).join(' '));

/** `target` is an upper bound, where there is one. `baseline` is a name and a value in the same unit. */
function row(measure, value, unit, target, [name, base] = []) {
  const verdict = target === undefined ? '' : `≤ ${target} ${unit} ${value <= target ? 'met' : 'MISSED'}`;
  if (value > target) process.exitCode = 1;
  print(measure, show(value, unit), verdict, name ? `${show(base, unit)}: ${name}` : '');
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${process.platform}. Medians.\n`);
print('Measure', 'Farhand', 'Target', 'Baseline');
for (const file of files) {
  try {
    await (await import(`./${file}`)).default(row);
  } finally {
    await cleanUp();
  }
}
process.exit();
