const MB = 1024 * 1024;

export const LIMITS = {
  hookBytes: 64 * MB,
  apiBytes: MB,
  textCharacters: 100_000,
  jsonDepth: 64,
  /** A request's content travels with it up to this size; more is fetched on demand. */
  inlineBytes: 16 * 1024,
} as const;
