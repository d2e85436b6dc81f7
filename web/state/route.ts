import { signal } from '@preact/signals';

const current = (): string => (location.hash.startsWith('#/') ? location.hash.slice(1) : '/');

/** The part of the address after `#`, such as `/settings/devices`. */
export const path = signal(current());

addEventListener('hashchange', () => {
  path.value = current();
  scrollTo(0, 0);
});

const twoPanes = matchMedia('(min-width: 900px)');
export const wide = signal(twoPanes.matches);
twoPanes.onchange = (): void => {
  wide.value = twoPanes.matches;
};
