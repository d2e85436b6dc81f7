import { Argument, type Command, Option } from 'commander';
import { lazy } from './declare.ts';

export function addSessionsCommands(program: Command): void {
  program.commandsGroup('Sessions:');

  program
    .command('run')
    .description('start Claude Code here, in a session that a phone can fully steer')
    .usage('[--preset NAME] [--profile NAME] [--with AGENT] [the agent’s arguments]')
    .argument('[arguments...]', 'Farhand’s options, then any of the agent’s')
    .allowUnknownOption()
    .passThroughOptions()
    .action(lazy(() => import('../run.ts'), 'run'));

  program
    .command('attach')
    .description('use a terminal that Farhand started, here; alone, the only one, or else list them')
    .argument('[id]')
    .action(lazy(() => import('../attach.ts'), 'attachCommand'));

  const profile = program.command('profile').description('run agents on OpenRouter, a local model or an API key');
  profile
    .command('list', { isDefault: true })
    .description('list the profiles and the fallback queue')
    .option('--json', 'print {profiles, queue}')
    .action(lazy(() => import('../profile.ts'), 'list'));
  profile
    .command('add <name>')
    .description('add a profile or change one; in a terminal it asks for the key')
    .option('--url <url>', 'the server’s address, `anthropic` or `openrouter`')
    .option('--model <model>', 'the model’s name there')
    .option('--small-model <model>', 'for titles and other background calls (default: the model)')
    .option('--fallback-model <model>', 'at the same provider, when the model is overloaded')
    .option('--context-size <tokens>', 'the context window, if the server does not tell it')
    .option('--key-stdin', 'read the key from standard input; an empty one removes it')
    .action(lazy(() => import('../profile.ts'), 'add'));
  profile
    .command('test <name>')
    .description('have its model answer; exits 1 if it does not')
    .option('--json', 'print {ms, facts, warnings}')
    .action(lazy(() => import('../profile.ts'), 'test'));
  profile
    .command('remove <name>')
    .description('remove a profile and its key')
    .action(lazy(() => import('../profile.ts'), 'remove'));
  profile
    .command('scan [where]')
    .description('list the models at an address or a profile, or of the runners on this computer')
    .option('--json', 'print {servers, ports}')
    .action(lazy(() => import('../profile.ts'), 'scan'));
  profile
    .command('fallback [names...]')
    .description('show or set the order in which launched sessions fall back; `default` is your Claude login')
    .option('--clear', 'empty the queue')
    .action(lazy(() => import('../profile.ts'), 'fallback'));

  const vault = program.command('vault').description('give sessions your notes, from Obsidian or any Markdown folder');
  vault
    .command('status', { isDefault: true })
    .description('show the folder and the switches; exits 1 if the vault cannot be read')
    .option('--json', 'print the settings, with {briefing, problem}')
    .action(lazy(() => import('../vault.ts'), 'status'));
  vault
    .command('connect <folder>')
    .description('connect a folder; sessions are told nothing until a switch is on')
    .option('--memory', 'give the memory notes to sessions')
    .option('--reference', 'tell sessions that they may search the vault')
    .option('--memory-folder <path>', 'the subfolder with the memory notes (default: Memory)')
    .action(lazy(() => import('../vault.ts'), 'connect'));
  vault
    .command('use')
    .description('turn a switch on or off')
    .addArgument(new Argument('<switch>').choices(['memory', 'reference']))
    .addArgument(new Argument('<state>').choices(['on', 'off']))
    .action(lazy(() => import('../vault.ts'), 'use'));
  vault
    .command('preview')
    .description('print what sessions are told')
    .action(lazy(() => import('../vault.ts'), 'preview'));
  vault
    .command('search <words...>')
    .description('find the notes that have all of these words')
    .option('--json', 'print {notes, more, unreadable}')
    .action(lazy(() => import('../vault.ts'), 'search'));
  vault
    .command('disconnect')
    .description('forget the folder; no note is touched')
    .action(lazy(() => import('../vault.ts'), 'disconnect'));

  program
    .command('usage')
    .description('show tokens and estimated cost by day, project and model')
    .option('--days <count>', 'how many days, up to the last one (default: 30)')
    .option('--from <date>', 'the first day, such as 2027-01-01')
    .option('--to <date>', 'the last day (default: today)')
    .option('--json', 'print {total, days, projects, models, turns}')
    .action(lazy(() => import('../usage.ts'), 'usage'));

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
    .action(lazy(() => import('../audit.ts'), 'audit'));
}
