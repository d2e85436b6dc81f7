const SWITCH =
  /^--(verbose|ide|(no-)?chrome|bare|strict-mcp-config|disable-slash-commands|allow-dangerously-skip-permissions)$/;
const ONE_VALUE =
  /^--(agents?|effort|permission-mode|plugin-dir|settings|setting-sources|(append-)?system-prompt(-file)?)$/;
const MANY_VALUES = /^--(add-dir|mcp-config|tools|(dis)?allowed(Tools|-tools))$/;

/** The arguments that describe how a session works, without those that chose its conversation, model or prompt. */
export function lastingArgs(args: string[]): string[] {
  const kept: string[] = [];
  let values = 0;
  for (const arg of args) {
    if (arg === '--') break;
    if (!arg.startsWith('-')) {
      if (values-- > 0) kept.push(arg);
      continue;
    }
    const [name = ''] = arg.split('=', 1);
    const takes = MANY_VALUES.test(name) ? Infinity : Number(ONE_VALUE.test(name));
    values = name === arg ? takes : 0;
    // It would outrank the mode that the session has been put in since.
    if (name === '--dangerously-skip-permissions') kept.push('--allow-dangerously-skip-permissions');
    else if (takes || SWITCH.test(name)) kept.push(arg);
  }
  return kept;
}
