import { PATIENCE_MS } from './patience.ts';

/** Where the cards that the daemon drew were, for as long as the app is taking their place. */
export const drawnTops = new Map<string, number>();

/** Replaces the inbox that the daemon drew, and passes each tap on it to the same button of the same card. */
export function takeOver(renderApp: () => void): void {
  const drawn = document.getElementById('drawn');
  for (const { id, offsetTop } of drawn?.querySelectorAll('article') ?? []) if (offsetTop) drawnTops.set(id, offsetTop);
  drawn?.remove();
  document.getElementById('failed')?.remove();
  renderApp();
  drawnTops.clear();

  for (const tapped of drawn?.querySelectorAll<HTMLElement>('[data-tapped-at]') ?? []) {
    // Timers stand still while a phone sleeps, so an old tap can get this far.
    if (Date.now() - Number(tapped.dataset.tappedAt) > PATIENCE_MS) continue;
    const buttons = document.getElementById(tapped.closest('article')?.id ?? 'app')?.querySelectorAll('button') ?? [];
    [...buttons].find(({ textContent }) => textContent === tapped.textContent)?.click();
  }
}
