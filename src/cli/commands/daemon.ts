import type { Command } from 'commander';
import { lazy, roleOption } from './declare.ts';

export function addDaemonCommands(program: Command): void {
  program.commandsGroup('The daemon:');

  program
    .command('start')
    .description('install the hooks, start the daemon and show a QR code (the default; safe to repeat)')
    .option('--foreground', 'stay attached, and stop on Ctrl-C')
    .option('--force', 'restart without asking, even if that ends terminals that tmux does not hold')
    .option('--no-hooks', 'leave the agents’ settings alone')
    .option('--port <port>', 'the port to listen on (default: FARHAND_PORT, the config, or 4271)')
    .option('--host <addresses>', 'where to listen, comma-separated (default: loopback, Tailscale and the LAN)')
    .addOption(roleOption())
    .action(lazy(() => import('../start.ts'), 'start'));

  program
    .command('stop')
    .description('stop the daemon; open prompts stay in the terminal')
    .option('--force', 'do not ask before ending terminals that tmux does not hold')
    .action(lazy(() => import('../stop.ts'), 'stop'));

  program
    .command('status')
    .description('say whether the daemon runs, and where')
    .option('--json', 'print {running, pid, port, urls}')
    .action(lazy(() => import('../status.ts'), 'status'));

  program
    .command('url')
    .description('print the phone URLs, best first')
    .action(lazy(() => import('../status.ts'), 'url'));

  program
    .command('open')
    .description('open a set-up page on this computer: pairing, devices, alerts and health')
    .option('--no-browser', 'only print its link')
    .action(lazy(() => import('../open.ts'), 'open'));

  program
    .command('doctor')
    .description('check the whole set-up and name each fix; exits with 1 on a problem')
    .option('--json', 'print {ok, checks}')
    .action(lazy(() => import('../doctor.ts'), 'doctor'));

  program
    .command('logs')
    .description('show the daemon’s log')
    .option('-n, --lines <count>', 'how many of the last lines', '100')
    .option('-f, --follow', 'keep printing new lines')
    .option('--events', 'show the events and timings recorded while `diagnostics` is on')
    .action(lazy(() => import('../logs.ts'), 'logs'));

  const config = program.command('config').description('read and change settings, whether or not the daemon runs');
  config
    .command('get [key]', { isDefault: true })
    .description('print one setting, or all of them')
    .action(lazy(() => import('../config.ts'), 'get'));
  config
    .command('set <key> <value>')
    .description('change a setting, for example `set approvalWait 600`')
    .action(lazy(() => import('../config.ts'), 'set'));
  config
    .command('unset <key>')
    .description('restore a setting’s default')
    .action(lazy(() => import('../config.ts'), 'unset'));

  const service = program.command('service').description('start Farhand at each login, and again after a crash');
  service
    .command('install')
    .description('add a systemd user unit, a launchd agent or a Windows logon task')
    .action(lazy(() => import('../service.ts'), 'install'));
  service
    .command('remove')
    .description('take it out again; a running daemon goes on')
    .action(lazy(() => import('../service.ts'), 'remove'));
  service
    .command('status', { isDefault: true })
    .description('say whether it is installed')
    .option('--json', 'print {installed, enabled, running, file}')
    .action(lazy(() => import('../service.ts'), 'status'));
  service
    .command('run <record>', { hidden: true })
    .action(lazy(() => import('../../system/service/keeper.ts'), 'keep'));

  const skill = program.command('skill').description('teach Claude Code to "set up phone approvals"');
  skill
    .command('install')
    .description('add the skill, or bring it up to date')
    .action(lazy(() => import('../skill.ts'), 'install'));
  skill
    .command('remove')
    .description('delete it, unless you have edited it')
    .action(lazy(() => import('../skill.ts'), 'remove'));

  program
    .command('uninstall')
    .description('stop the daemon and remove its hooks, service and skill')
    .option('--force', 'do not ask before ending Farhand’s terminals')
    .option('--purge', 'also delete its settings, devices, history and logs')
    .action(lazy(() => import('../uninstall.ts'), 'uninstall'));
}
