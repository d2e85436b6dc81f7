import { Argument, Command, Option } from 'commander';
import { ROLES } from '../protocol/roles.ts';
import { thisBuild } from '../system/build.ts';

/** Each command's code loads only when it runs. */
function lazy<Name extends string>(
  load: () => Promise<Record<Name, (...args: never[]) => unknown>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => void (await (await load())[name](...(args as never[])));
}

const roleOption = (): Option =>
  new Option('--role <role>', 'what the phone that scans the code may do').choices(ROLES).default('approve');

const program = new Command('farhand')
  .description('Approve, watch and steer your coding agents from your phone.')
  .version(thisBuild().version)
  .enablePositionalOptions()
  .showHelpAfterError('`farhand --help` lists the commands and their options.')
  .addHelpText('after', '\nRun `farhand`, scan the QR code, then use `claude` as you always do.');

program
  .command('start')
  .description('install the hooks, start the daemon and show a QR code (the default; safe to repeat)')
  .option('--foreground', 'stay attached, and stop on Ctrl-C')
  .option('--force', 'restart without asking, even if that ends terminals that tmux does not hold')
  .option('--no-hooks', 'leave the agents’ settings alone')
  .option('--port <port>', 'the port to listen on (default: FARHAND_PORT, the config, or 4271)')
  .option('--host <addresses>', 'where to listen, comma-separated (default: loopback, Tailscale and the LAN)')
  .addOption(roleOption())
  .action(lazy(() => import('./start.ts'), 'start'));

program
  .command('stop')
  .description('stop the daemon; open prompts stay in the terminal')
  .option('--force', 'do not ask before ending terminals that tmux does not hold')
  .action(lazy(() => import('./stop.ts'), 'stop'));

program
  .command('attach')
  .description('use a terminal that Farhand started, here; alone, the only one, or else list them')
  .argument('[id]')
  .action(lazy(() => import('./attach.ts'), 'attachCommand'));

program
  .command('status')
  .description('say whether the daemon runs, and where')
  .option('--json', 'print {running, pid, port, urls}')
  .action(lazy(() => import('./status.ts'), 'status'));

program
  .command('url')
  .description('print the phone URLs, best first')
  .action(lazy(() => import('./status.ts'), 'url'));

program
  .command('pair')
  .description('show a single-use QR code for another device')
  .addOption(roleOption())
  .option('--json', 'print {url, code}')
  .addHelpText('after', '\nRoles: watch reads; approve also answers, pauses and stops; control can do anything.')
  .action(lazy(() => import('./pair.ts'), 'pair'));

program
  .command('expose')
  .description('reach Farhand over HTTPS, from anywhere; alone, show the state and the choices')
  .addArgument(new Argument('[way]').choices(['tailscale', 'cloudflared', 'ngrok', 'mkcert', 'cert', 'url', 'off']))
  .argument('[address]', 'with url: the https:// address of your reverse proxy')
  .option('--cert <file>', 'with cert: the PEM certificate, followed by its chain')
  .option('--key <file>', 'with cert: its PEM private key')
  .option('--name <host>', 'with cert: the name that phones use (default: the first in the certificate)')
  .option('--no-check', 'with url: do not test the proxy')
  .addOption(roleOption())
  .option('--json', 'print {mode, url, problem}')
  .action(lazy(() => import('./expose.ts'), 'expose'));

const devices = program.command('devices').description('list paired devices, change their roles or revoke them');
devices
  .command('list', { isDefault: true })
  .description('list the paired devices')
  .option('--json', 'print {devices}')
  .action(lazy(() => import('./devices.ts'), 'list'));
devices
  .command('grant')
  .description('give a device another role')
  .argument('<device>', 'its id or name')
  .addArgument(new Argument('<role>').choices(ROLES))
  .action(lazy(() => import('./devices.ts'), 'grant'));
devices
  .command('revoke')
  .description('sign a device out for good')
  .argument('<device>', 'its id or name')
  .action(lazy(() => import('./devices.ts'), 'revoke'));

const link = program.command('link').description('link several machines to one hub, and pair a phone once');
link
  .command('invite')
  .description('on the hub: make a single-use invitation for another machine')
  .option('--json', 'print {url}')
  .action(lazy(() => import('./link.ts'), 'invite'));
link
  .command('join')
  .description('on a machine: dial out to a hub; starts Farhand if need be')
  .argument('<url>', 'the invitation')
  .addOption(new Option('--role <role>', 'the most that the hub may do here').choices(ROLES).default('approve'))
  .option('--name <name>', 'what the hub calls this machine (default: its host name)')
  .option('--ca <file>', 'trust this PEM certificate for the hub')
  .option('--json', 'print {hub}')
  .action(lazy(() => import('./link.ts'), 'join'));
link
  .command('role')
  .description('on a machine: change the most that the hub may do here')
  .addArgument(new Argument('<role>').choices(ROLES))
  .action(lazy(() => import('./link.ts'), 'role'));
link
  .command('list', { isDefault: true })
  .description('show this hub’s machines, or this machine’s hub')
  .option('--json', 'print {hub, machines}')
  .action(lazy(() => import('./link.ts'), 'list'));
link
  .command('remove')
  .description('on the hub: unlink a machine; on a machine: leave the hub')
  .argument('[machine]', 'its id or name')
  .action(lazy(() => import('./link.ts'), 'remove'));

const config = program.command('config').description('read and change settings, whether or not the daemon runs');
config
  .command('get [key]', { isDefault: true })
  .description('print one setting, or all of them')
  .action(lazy(() => import('./config.ts'), 'get'));
config
  .command('set <key> <value>')
  .description('change a setting, for example `set approvalWait 600`')
  .action(lazy(() => import('./config.ts'), 'set'));
config
  .command('unset <key>')
  .description('restore a setting’s default')
  .action(lazy(() => import('./config.ts'), 'unset'));

const profile = program.command('profile').description('run agents on OpenRouter, a local model or an API key');
profile
  .command('list', { isDefault: true })
  .description('list the profiles and the fallback queue')
  .option('--json', 'print {profiles, queue}')
  .action(lazy(() => import('./profile.ts'), 'list'));
profile
  .command('add <name>')
  .description('add a profile or change one; in a terminal it asks for the key')
  .option('--url <url>', 'the server’s address, `anthropic` or `openrouter`')
  .option('--model <model>', 'the model’s name there')
  .option('--small-model <model>', 'for titles and other background calls (default: the model)')
  .option('--fallback-model <model>', 'at the same provider, when the model is overloaded')
  .option('--context-size <tokens>', 'the context window, if the server does not tell it')
  .option('--key-stdin', 'read the key from standard input; an empty one removes it')
  .action(lazy(() => import('./profile.ts'), 'add'));
profile
  .command('test <name>')
  .description('have its model answer; exits 1 if it does not')
  .option('--json', 'print {ms, facts, warnings}')
  .action(lazy(() => import('./profile.ts'), 'test'));
profile
  .command('remove <name>')
  .description('remove a profile and its key')
  .action(lazy(() => import('./profile.ts'), 'remove'));
profile
  .command('scan [where]')
  .description('list the models at an address or a profile, or of the runners on this computer')
  .option('--json', 'print {servers, ports}')
  .action(lazy(() => import('./profile.ts'), 'scan'));
profile
  .command('fallback [names...]')
  .description('show or set the order in which launched sessions fall back; `default` is your Claude login')
  .option('--clear', 'empty the queue')
  .action(lazy(() => import('./profile.ts'), 'fallback'));

const notify = program.command('notify').description('set up and test alerts: ntfy, Bark, Web Push or a webhook');
notify
  .command('setup')
  .description('set up a channel and send it a test; asks questions in a terminal unless options are given')
  .addArgument(new Argument('[channel]').choices(['ntfy', 'bark', 'push', 'webhook']))
  .option('--server <url>', 'ntfy, bark: your own server')
  .option('--topic <name>', 'ntfy: the topic (default: a random one)')
  .option('--token <token>', 'ntfy: an access token')
  .option('--buttons', 'ntfy: put Allow and Deny on short, unflagged requests')
  .option('--no-buttons', 'ntfy: take the buttons off')
  .option('--key <key>', 'bark: the key, or the address that the app shows')
  .option('--encrypt', 'bark: encrypt alerts with a generated key')
  .option('--no-encrypt', 'bark: stop encrypting')
  .option('--encryption-key <key>', 'bark: encrypt with this key of 16, 24 or 32 characters')
  .option('--cipher <mode>', 'bark: gcm (the default) or cbc')
  .option('--url <url>', 'webhook: where to post')
  .option('--secret <secret>', 'webhook: the signing secret (default: a random one)')
  .option('--no-test', 'send no test alert')
  .option('--json', 'print the channel’s settings, secrets included, and {deliveries}')
  .action(lazy(() => import('./notify-setup.ts'), 'setup'));
notify
  .command('test [channel]')
  .description('send a test alert to one channel or to all; exits 1 if one fails')
  .option('--json', 'print {deliveries}')
  .action(lazy(() => import('./notify.ts'), 'test'));
notify
  .command('log')
  .description('show the channels in use and the latest deliveries')
  .option('--json', 'print {channels, deliveries}')
  .action(lazy(() => import('./notify.ts'), 'log'));
notify
  .command('off')
  .description('stop using a channel and forget its settings')
  .addArgument(new Argument('<channel>').choices(['ntfy', 'bark', 'webhook']))
  .action(lazy(() => import('./notify-setup.ts'), 'off'));

const telegram = program.command('telegram').description('use Farhand from a Telegram bot of your own');
telegram
  .command('setup')
  .description('check a bot token and bind the bot to you')
  .argument('[token]', 'from @BotFather (default: a hidden prompt, or stdin)')
  .option('--token <token>', 'the same as the argument')
  .option('--user-id <id>', 'the owner’s Telegram id (default: telegram.userId, or else a one-time link)')
  .option('--link', 'make a one-time link even though telegram.userId is set')
  .addOption(new Option('--role <role>', 'what the owner may do (default: ask, or approve)').choices(ROLES))
  .option('--no-wait', 'do not wait for the link to be opened')
  .option('--json', 'print {username, url, role}')
  .action(lazy(() => import('./telegram.ts'), 'setup'));
telegram
  .command('off')
  .description('stop the bot, and forget its token and its owner')
  .action(lazy(() => import('./telegram.ts'), 'off'));

program
  .command('open')
  .description('open a set-up page on this computer: pairing, devices, alerts and health')
  .option('--no-browser', 'only print its link')
  .action(lazy(() => import('./open.ts'), 'open'));

program
  .command('doctor')
  .description('check the whole set-up and name each fix; exits with 1 on a problem')
  .option('--json', 'print {ok, checks}')
  .action(lazy(() => import('./doctor.ts'), 'doctor'));

const vault = program.command('vault').description('give sessions your notes, from Obsidian or any Markdown folder');
vault
  .command('status', { isDefault: true })
  .description('show the folder and the switches; exits 1 if the vault cannot be read')
  .option('--json', 'print the settings, with {briefing, problem}')
  .action(lazy(() => import('./vault.ts'), 'status'));
vault
  .command('connect <folder>')
  .description('connect a folder; sessions are told nothing until a switch is on')
  .option('--memory', 'give the memory notes to sessions')
  .option('--reference', 'tell sessions that they may search the vault')
  .option('--memory-folder <path>', 'the subfolder with the memory notes (default: Memory)')
  .action(lazy(() => import('./vault.ts'), 'connect'));
vault
  .command('use')
  .description('turn a switch on or off')
  .addArgument(new Argument('<switch>').choices(['memory', 'reference']))
  .addArgument(new Argument('<state>').choices(['on', 'off']))
  .action(lazy(() => import('./vault.ts'), 'use'));
vault
  .command('preview')
  .description('print what sessions are told')
  .action(lazy(() => import('./vault.ts'), 'preview'));
vault
  .command('search <words...>')
  .description('find the notes that have all of these words')
  .option('--json', 'print {notes, more, unreadable}')
  .action(lazy(() => import('./vault.ts'), 'search'));
vault
  .command('disconnect')
  .description('forget the folder; no note is touched')
  .action(lazy(() => import('./vault.ts'), 'disconnect'));

const service = program.command('service').description('start Farhand at each login, and again after a crash');
service
  .command('install')
  .description('add a systemd user unit, a launchd agent or a Windows logon task')
  .action(lazy(() => import('./service.ts'), 'install'));
service
  .command('remove')
  .description('take it out again; a running daemon goes on')
  .action(lazy(() => import('./service.ts'), 'remove'));
service
  .command('status', { isDefault: true })
  .description('say whether it is installed')
  .option('--json', 'print {installed, enabled, running, file}')
  .action(lazy(() => import('./service.ts'), 'status'));
service.command('run <record>', { hidden: true }).action(lazy(() => import('../system/service/keeper.ts'), 'keep'));

const skill = program.command('skill').description('teach Claude Code to "set up phone approvals"');
skill
  .command('install')
  .description('add the skill, or bring it up to date')
  .action(lazy(() => import('./skill.ts'), 'install'));
skill
  .command('remove')
  .description('delete it, unless you have edited it')
  .action(lazy(() => import('./skill.ts'), 'remove'));

program
  .command('audit')
  .description('show or export every decision and control action')
  .addOption(new Option('--format <format>', 'how to print').choices(['table', 'jsonl', 'csv']).default('table'))
  .option('--json', 'the same as --format jsonl')
  .option('--csv', 'the same as --format csv')
  .option('-n, --last <count>', 'only the newest entries, or "all" (default: 50 in a table, else all)')
  .option('--type <type>', 'decision or action')
  .option('--result <result>', 'allowed, denied, desk, handed-back, expired or withdrawn')
  .option('--device <device>', 'a device’s id or name, or "desk"')
  .option('--session <id>', 'a session’s id, or its start')
  .option('--project <name>', 'decisions in this project')
  .option('--text <text>', 'entries that contain this text')
  .option('--since <time>', 'from a date, time or age: 2027-01-31, 2027-01-31T14:00, 7d')
  .option('--until <time>', 'before a date, time or age')
  .action(lazy(() => import('./audit.ts'), 'audit'));

program
  .command('usage')
  .description('show tokens and estimated cost by day, project and model')
  .option('--days <count>', 'how many days, up to the last one (default: 30)')
  .option('--from <date>', 'the first day, such as 2027-01-01')
  .option('--to <date>', 'the last day (default: today)')
  .option('--json', 'print {total, days, projects, models, turns}')
  .action(lazy(() => import('./usage.ts'), 'usage'));

program
  .command('run')
  .description('start Claude Code here, in a session that a phone can fully steer')
  .usage('[--preset NAME] [--profile NAME] [--with AGENT] [the agent’s arguments]')
  .argument('[arguments...]', 'Farhand’s options, then any of the agent’s')
  .allowUnknownOption()
  .passThroughOptions()
  .action(lazy(() => import('./run.ts'), 'run'));

program
  .command('logs')
  .description('show the daemon’s log')
  .option('-n, --lines <count>', 'how many of the last lines', '100')
  .option('-f, --follow', 'keep printing new lines')
  .option('--events', 'show the events and timings recorded while `diagnostics` is on')
  .action(lazy(() => import('./logs.ts'), 'logs'));

program
  .command('uninstall')
  .description('stop the daemon and remove its hooks, service and skill')
  .option('--force', 'do not ask before ending Farhand’s terminals')
  .option('--purge', 'also delete its settings, devices, history and logs')
  .action(lazy(() => import('./uninstall.ts'), 'uninstall'));

const args = process.argv.slice(2);
const namesCommand = args[0] !== undefined && (!args[0].startsWith('-') || /^(-h|--help|-V|--version)$/.test(args[0]));
// A reader such as `head` may hang up early.
process.stdout.on('error', () => process.exit(0));
program.parseAsync(namesCommand ? args : ['start', ...args], { from: 'user' }).catch((error: Error) => {
  console.error(`farhand: ${error.message}`);
  process.exit(1);
});
