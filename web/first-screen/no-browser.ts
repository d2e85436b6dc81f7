/** In the daemon's copy of the app, each export takes the place of the browser's global of that name. */
export const location = { hash: '' };
/** A notice of a new device has nearly always been dismissed. */
export const localStorage = { devicesSeen: Infinity };
export const matchMedia = (): object => ({ matches: false });
export function addEventListener(): void {}
export function setInterval(): void {}
