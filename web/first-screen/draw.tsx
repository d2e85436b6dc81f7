import { renderToString } from 'preact-render-to-string';
import type { Snapshot } from '../../src/protocol/live.ts';
import { Shell } from '../shell.tsx';
import { applySnapshot } from '../state/store.ts';

/** Runs in the daemon, and gives the inbox as the app itself would first draw it on a phone. */
export function draw(snapshot: Snapshot): string {
  applySnapshot(snapshot);
  // The page's policy forbids style attributes, so open.ts sets them. Quotes in text are escaped by now.
  return renderToString(<Shell />).replaceAll(' style="', ' data-style="');
}
