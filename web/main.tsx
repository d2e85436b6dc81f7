import { effect } from '@preact/signals';
import { render } from 'preact';
import type { Snapshot } from '../src/protocol/live.ts';
import { attend } from './alerts/attention.ts';
import { stayConnected } from './connection/live.ts';
import { pairFromAddress } from './connection/pairing.ts';
import { takeOver } from './first-screen/take-over.ts';
import { Shell } from './shell.tsx';
import './state/install.ts';
import { applySnapshot, waiting } from './state/store.ts';

const first: Snapshot | null = JSON.parse(document.getElementById('snapshot')?.textContent ?? 'null');
if (first) applySnapshot(first);

pairFromAddress();
addEventListener('hashchange', pairFromAddress);
takeOver(() => render(<Shell />, document.getElementById('app') ?? document.body));

effect(() => {
  document.title = waiting.value ? `(${waiting.value}) Farhand` : 'Farhand';
});

// The rest can wait until the first cards are drawn.
setTimeout(() => {
  stayConnected();
  navigator.serviceWorker?.register('/sw.js').catch(() => {}); // Refused on a certificate that the phone does not trust.
  attend();
});
