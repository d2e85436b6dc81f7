/** How long the inbox that the daemon drew, and a tap on it, may wait for the app. */
export const PATIENCE_MS = 10_000;
