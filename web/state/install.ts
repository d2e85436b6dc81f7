import { signal } from '@preact/signals';

/** The browser's own offer to install the app, where it makes one. */
export const installOffer = signal<Event & { prompt?(): Promise<unknown> }>();

addEventListener('beforeinstallprompt', (event) => {
  // The browser's banner would cover a card's buttons; Settings makes the offer instead.
  event.preventDefault();
  installOffer.value = event;
});
