import { RUN } from '../../hooks/run-folder.ts';

const quote = (path: string): string =>
  `'${(process.platform === 'win32' ? path.replaceAll('\\', '/') : path).replaceAll("'", "'\\''")}'`;

/**
 * The script that every installed hook sources, with the agent, the mode and an optional flag as arguments.
 * All that changes with an upgrade is in here, so the commands in the agent's settings never have to.
 */
export function hookScript({ run, node, bridge }: { run: string; node: string; bridge: string }): string {
  return `# Written by Farhand at each start.
run=${quote(run)}
[ -f "$run/${RUN.launch}" ] || exit 0
[ "$1" = claude ] || unset CLAUDE_PID
[ -z "\${3-}" ] || [ -f "$run/${RUN.flags}/$3.\${CLAUDE_PID:-$PPID}" ] || [ -f "$run/${RUN.flags}/$3" ] || exit 0
node=${quote(node)}
[ -x "$node" ] || node=node
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS NODE_V8_COVERAGE
exec 2>/dev/null 3<&0
trap 'exit 0' USR1
"$node" ${quote(bridge)} "$run" "$1" "$2" "$PPID" "$$" <&3 &
wait
exit 0
`;
}
