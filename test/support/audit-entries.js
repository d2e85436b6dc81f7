export const decision = (at, more) => ({
  version: 1,
  sessionId: 'session-a',
  kind: 'permission',
  title: 'Run the tests',
  tool: 'Bash',
  summary: 'npm test',
  project: 'shop',
  requestId: `request-${at}`,
  result: 'allowed',
  at,
  by: { id: 'a1b2c3d4', name: 'Pixel' },
  type: 'decision',
  ...more,
});

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
