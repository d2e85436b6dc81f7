import { hostname } from 'node:os';
import { join } from 'node:path';
import { RUN, readLaunch } from '../hooks/run-folder.ts';
import { loadAgents, loadPriceLists, loadSummariser } from './agents/known.ts';
import { followChannelSettings } from './channels/configured.ts';
import { Telegram } from './channels/telegram/telegram.ts';
import { WebPush } from './channels/web-push.ts';
import { Budgets } from './core/budgets.ts';
import { createCore } from './core/core.ts';
import { Fallback } from './core/fallback.ts';
import { Habits } from './core/habits.ts';
import { keepAwake } from './core/keep-awake.ts';
import { Launches } from './core/launches.ts';
import { DESK, type Log } from './core/ports.ts';
import { describeServing } from './core/serving.ts';
import { localAddresses } from './network/addresses.ts';
import { Exposure } from './network/exposure.ts';
import { Uplink } from './network/link/uplink.ts';
import { Listeners } from './network/listeners.ts';
import { LIMITS } from './protocol/limits.ts';
import { baseApp } from './server/base-app.ts';
import { withForwarding } from './server/forwarding.ts';
import { addHookRoutes } from './server/hook-calls.ts';
import type { Door } from './server/link-door.ts';
import { phoneApp } from './server/phone-app.ts';
import { listenPrivately, newEndpoint } from './server/private-socket.ts';
import { recordWhenAsked } from './server/recorder.ts';
import { addRoutes, type Route } from './server/route.ts';
import { changesRoutes } from './server/routes/changes.ts';
import { daemonRoutes } from './server/routes/daemon.ts';
import { deviceRoutes } from './server/routes/devices.ts';
import { exposeRoutes } from './server/routes/expose.ts';
import { feedRoutes } from './server/routes/feed.ts';
import { fileRoutes } from './server/routes/files.ts';
import { historyRoutes } from './server/routes/history.ts';
import { launchRoutes } from './server/routes/launch.ts';
import { linkRoutes, requireUnjoined } from './server/routes/link.ts';
import { liveRoutes } from './server/routes/live.ts';
import { modelRoutes } from './server/routes/models.ts';
import { withDescription } from './server/routes/openapi.ts';
import { pushRoutes } from './server/routes/push.ts';
import { recordRoutes } from './server/routes/records.ts';
import { requestRoutes } from './server/routes/requests.ts';
import { ruleRoutes } from './server/routes/rules.ts';
import { sessionRoutes } from './server/routes/sessions.ts';
import { settingsRoutes } from './server/routes/settings.ts';
import { steeringRoutes } from './server/routes/steering.ts';
import { telegramRoutes } from './server/routes/telegram.ts';
import { terminalRoutes } from './server/routes/terminals.ts';
import { vaultRoutes } from './server/routes/vault.ts';
import { openAuditLog } from './storage/audit-file.ts';
import { tendAuditLog } from './storage/audit-retention.ts';
import { auditExport, auditPage } from './storage/audit-search.ts';
import { listenSettings, openSettings, relaySettings } from './storage/config-file.ts';
import { eventLog, lastLines } from './storage/daemon-log.ts';
import { openHistory } from './storage/history/client.ts';
import { machineFiles } from './storage/machine-files.ts';
import { transcriptFeeds } from './storage/transcript-feeds.ts';
import { storageChores } from './storage/troubles.ts';
import { lazyVault } from './storage/vault/lazy-vault.ts';
import { savedList } from './storage/versioned-file.ts';
import { type Build, dropOtherBuilds } from './system/build.ts';
import { makePrivateFolder, withLock, writePrivate } from './system/files.ts';
import { openFlags, setBriefingFlag } from './system/flags.ts';
import { hookScript } from './system/hook-script.ts';
import { inhibitSleep } from './system/inhibitor.ts';
import {
  daemonAnswers,
  lastingEnvironment,
  providerEnvironment,
  removeLaunch,
  writeLaunch,
} from './system/launch-record.ts';
import { appendLog } from './system/log-file.ts';
import type { Paths } from './system/paths.ts';
import * as workplace from './system/workplace.ts';
import { openTerminals } from './terminal/terminals.ts';

const UPKEEP_MS = 2000;

async function serve(paths: Paths, build: Build, log: Log): Promise<void> {
  makePrivateFolder(join(paths.run, RUN.spool));
  const settings = openSettings(paths.config);
  const relay = relaySettings(process.env);
  if (Object.keys(relay).length) await settings.set(relay);
  const audit = openAuditLog(paths.audit, log);
  const core = createCore({
    machine: hostname(),
    settings,
    savedList: (name, item) => savedList(paths.data, name, item),
    audit,
    log,
  });
  const terminals = openTerminals(core, paths);
  core.helms.findPane = terminals.findPane;
  followChannelSettings(core);
  tendAuditLog(audit, core);
  recordWhenAsked(core, (kind, text) => appendLog(eventLog(paths.log), kind, text));
  const adapters = [...(await loadAgents(({ adapter }) => adapter()))];
  const flagSetter = openFlags(paths.run);
  const agents = new Map(adapters.map(([kind, { open }]) => [kind, open(core, paths, flagSetter())]));
  const feeds = transcriptFeeds(
    core,
    [...agents.values()].map(({ format }) => format),
    await loadPriceLists(),
  );
  const history = openHistory(core, agents, join(build.folder, 'indexer.cjs'));

  const { host, port } = listenSettings(settings.current, process.env);
  const listeners = new Listeners(host, port, localAddresses, (socket) => exposure.accept(socket));
  const exposure: Exposure = new Exposure(core, listeners, () => phone.server, join(paths.data, 'expose'));
  core.alerts.baseUrl = () => exposure.urls()[0]?.url;
  const stop = (handover: boolean): void => {
    log.info(handover ? 'Handing over to a new daemon' : 'Stopped');
    if (!handover) {
      removeLaunch(paths.run);
      core.requests.handBackAll();
    }
    audit.flush();
    process.exit(0);
  };
  const files = machineFiles(core, join(paths.data, 'uploads'));
  const programs = new Map([...agents].map(([kind, { program }]) => [kind, program]));
  const launches = new Launches(core, programs, terminals, workplace);
  const telegram = new Telegram(core, {
    openApi: async () => (await import('./server/in-process.ts')).inProcessApi(core, routes),
    summariser: await loadSummariser(paths.run),
  });
  const vaultPlaces = { backups: paths.backups, searchScript: join(build.folder, 'vault-search.cjs') };
  const vault = lazyVault(core, vaultPlaces, (on) => setBriefingFlag(paths.run, on));
  core.profiles.providers = async () => (await import('./network/providers/providers.ts')).providers;
  describeServing(core, launches);
  const listening = () => ({ host, port: listeners.port, urls: exposure.urls() });
  const uplink: Uplink = new Uplink(core, {
    version: build.version,
    tailnetAddresses: () => listeners.tailnetAddresses(),
    serve: async () => (await import('./server/link-app.ts')).linkApp(core, declared, () => uplink.joined),
  });
  const declared: Route[] = [
    ...daemonRoutes(core, { build, stop, listening }),
    ...deviceRoutes(core),
    ...feedRoutes(feeds),
    ...historyRoutes(history),
    ...fileRoutes(files),
    ...linkRoutes(core, uplink, listening),
    ...liveRoutes(core, build),
    ...exposeRoutes(core, exposure),
    ...pushRoutes(core, new WebPush(core, () => settings.current.pushServices)),
    ...changesRoutes(core, () => import('./storage/git-changes.ts')),
    ...recordRoutes(core, {
      page: (...args) => auditPage(paths.audit, ...args),
      export: (...args) => auditExport(paths.audit, ...args),
      logs: (lines) => ({ log: lastLines(paths.log, lines), events: lastLines(eventLog(paths.log), lines) }),
    }),
    ...requestRoutes(core),
    ...adapters.flatMap(([kind, { rules }]) =>
      rules ? ruleRoutes(core, () => rules.book(paths), new Habits(core, kind, rules.lessons)) : [],
    ),
    ...modelRoutes(core, new Fallback(core, launches), new Budgets(core, history)),
    ...sessionRoutes(core),
    ...settingsRoutes(core),
    ...steeringRoutes(core),
    ...terminalRoutes(core, terminals),
    ...launchRoutes(core, launches),
    ...telegramRoutes(telegram),
    ...vaultRoutes(core, vault),
  ];
  const routes = withDescription(withForwarding(core, declared), build.version);

  let hub: ReturnType<Door['hub']> | undefined;
  const phone = await phoneApp(core, routes, exposure, build, {
    requireUnjoined: () => requireUnjoined(uplink),
    hub: () => (hub ??= import('./network/link/hub.ts').then(({ Hub }) => new Hub(core))),
  });
  const desk = await baseApp(LIMITS.hookBytes, log);
  addRoutes(desk, core, routes, () => ({ ...DESK, role: 'control', granted: 'control' }));
  const replaySpool = addHookRoutes(desk, core, agents, paths.run);
  await desk.ready();
  replaySpool();

  await listeners.sync();
  // The sockets are handed in from outside, and this event is what starts Node's checks for slow clients.
  phone.server.emit('listening');
  const endpoint = newEndpoint();
  await listenPrivately(paths.run, endpoint, (socket) => desk.server.emit('connection', socket));
  const bridge = join(build.folder, 'bridge.cjs');
  writePrivate(paths.hookScript, hookScript({ run: paths.run, node: process.execPath, bridge }));
  const env = {
    ...lastingEnvironment(process.env),
    ...providerEnvironment(process.env),
    ...(port === 0 && { FARHAND_PORT: String(listeners.port) }),
  };
  writeLaunch(paths.run, { ...endpoint, pid: process.pid, daemon: join(build.folder, 'daemon.cjs'), env });

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(false));
  const chores = [
    ...storageChores(core, audit, paths.data),
    replaySpool,
    () => listeners.sync(log),
    () => void exposure.upkeep(),
  ];
  void exposure.upkeep();
  chores.push(...adapters.map(([, { watchHooks }]) => watchHooks(core, paths)));
  keepAwake(core, inhibitSleep);
  telegram.start();
  uplink.start();
  setInterval(async () => {
    // Nothing can reach a daemon whose record is gone or has gone to another, not even `farhand stop`.
    const launch = readLaunch(paths.run);
    if (launch?.pid !== process.pid) stop(launch !== undefined);
    for (const chore of chores) await (async () => chore())().catch((error) => log.error('Upkeep failed', error));
  }, UPKEEP_MS);
  // Windows refuses to delete a build that is in use. As a rejection, that is logged and ends nothing.
  setTimeout(async () => dropOtherBuilds(build, paths.app), 30_000);
  log.info(`Farhand ${build.version} is listening on port ${listeners.port}`);
}

/** Returns false when another daemon is already running. The lock makes two starts at once yield one daemon. */
export function startDaemon(paths: Paths, build: Build, log: Log): Promise<boolean> {
  return withLock(join(paths.run, 'start'), async () => {
    if (await daemonAnswers(paths.run, readLaunch(paths.run))) return false;
    await serve(paths, build, log);
    return true;
  });
}
