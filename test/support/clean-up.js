/** What tests, benchmarks and scripts have started, to be ended in reverse order. */
const pending = [];

export const later = (work) => void pending.push(work);

export async function cleanUp() {
  for (const work of pending.splice(0).reverse()) await work();
}
