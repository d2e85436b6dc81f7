import { createCore } from '../../src/core/core.ts';
import { Config } from '../../src/protocol/config.ts';

/** The core with no files or sockets around it, one paired device and one session, for tests that move the clock. */
export function memoryCore(config = {}, lists = {}) {
  const listeners = [];
  const settings = {
    current: Config.parse(config),
    async set(changes) {
      settings.current = Config.parse({ ...settings.current, ...changes });
      for (const listener of listeners) listener();
    },
    onChange: (listener) => listeners.push(listener),
  };
  const audit = [];
  const core = createCore({
    machine: 'laptop',
    settings,
    savedList: (name) => ({ read: () => lists[name] ?? [], write: (items) => (lists[name] = items) }),
    audit: { append: (entry) => audit.push(entry), newestFirst: () => audit.toReversed() },
    log: { info() {}, error() {}, conceal() {}, mask: (text) => text },
  });
  core.devices.add('Phone', 'approve');
  const report = (fields) =>
    core.sessions.report({
      id: 's',
      agent: 'test',
      capabilities: [],
      cwd: '/home/me/shop',
      status: 'working',
      startedAt: Date.now(),
      activeAt: Date.now(),
      ...fields,
    });
  const session = report();

  /** Opens a request. `printed` plays the bridge returning its receipt. */
  function ask(id, asker = 'shown', more = {}) {
    const receipts = [];
    const outputs = [];
    const line = {
      answer({ action }, receipt) {
        outputs.push(action);
        receipts.push(receipt);
      },
      release() {},
    };
    const parts = [{ type: 'command', text: 'make' }];
    const asked = {
      kind: 'permission',
      title: 'Build',
      tool: 'Bash',
      summary: 'make',
      parts,
      risks: [],
      suggestions: [],
      capabilities: [],
      ...more,
    };
    core.requests.open(
      { id, session, ask: asked, createdAt: Date.now() },
      { asker, line, output: (decision) => decision, refresh() {} },
    );
    return { outputs, printed: () => receipts.forEach((receipt) => void core.requests.delivered(receipt)) };
  }
  return { core, audit, ask, report };
}
