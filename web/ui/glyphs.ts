/** Outlines for `Icon` that the first screen does without. */
export const GLYPHS = {
  add: 'M12 5v14M5 12h14',
  send: 'M12 19V5m-6 6l6-6 6 6',
  microphone: 'M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21',
  stop: 'M7 7h10v10H7z',
  pause: 'M9 6v12m6-12v12',
  play: 'M8 5.5v13l10-6.5z',
  folder: 'M3 6h6l2 2.5h10V19H3z',
  copy: 'M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1',
  changes: 'M12 4v10M7 9h10M7 19h10',
  shield: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zm-3 9l2 2 4-4',
  chip: 'M7 7h10v10H7zm3-4v4m4-4v4m-4 10v4m4-4v4M3 10h4m-4 4h4m10-4h4m-4 4h4',
  gauge: 'M5 19a9 9 0 1 1 14 0m-7-5l4-5',
  pulse: 'M3 12h4l3-7 4 14 3-7h4',
} as const;
