/** One line of `farhand doctor`. A `note` is worth knowing, but nothing is broken. */
export interface Finding {
  check: string;
  result: 'ok' | 'note' | 'problem';
  text: string;
  fix?: string;
}

/** A hook payload with this key is a probe: the daemon sends it straight back, and no agent adapter sees it. */
export const PROBE_KEY = 'farhand_probe';
