import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Logger } from 'pino';
import { DEFAULT_LIMITS, PUBLIC_LIMITS } from '../../core/limits.ts';
import { HEARTBEAT_MS } from '../../core/protocol.ts';
import { isRecord } from '../../core/validation.ts';
import { messageOf } from '../../core/wording.ts';
import { version } from '../../package.json';
import { isLocalOnly, type AccessRules } from '../http/access.ts';
import { fingerprintOf } from '../http/certificate.ts';
import { listen } from '../http/server.ts';
import type { Service } from '../http/service.ts';
import { Host, type HostOptions } from '../jobs/host.ts';
import type { ExitReason } from '../operator/lifetime.ts';
import { operatorRoutes } from '../operator/operator.ts';
import { defaultDataDir } from '../paths.ts';
import { openDatabase } from '../store/database.ts';
import { LinkStore } from '../store/links.ts';
import { WorkshopStore } from '../store/workshops.ts';
import { Workshops } from '../workshops/workshops.ts';
import type { ServeOptions } from './commands/serve.ts';
import { lifetimeFrom, natsAddress, openLog, secretsOf } from './machine.ts';
import { limitsFrom, UsageError } from './options.ts';
import { credentialsFor, namesFor, originsOf } from './reach.ts';
import { bold, dim } from './terminal.ts';

export type { ServeOptions };

/** Resolves once it is serving. `ownOrigin` is the address to use on this machine. */
export async function serve(
  options: ServeOptions,
): Promise<{ service: Service; ownOrigin: string }> {
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const credentials = await credentialsFor(options, dataDir);
  const allowHost = namesFor(options, credentials);
  const access = accessRules({ ...options, allowHost }, dataDir);
  const log = openLog(options);
  const lifetime = lifetimeFrom(options, log);
  const fleet = await joinFleet(options, log);
  const links = openLinks(dataDir, options.maxStorage);
  const host = await Host.open({
    limits: limitsFrom(options, options.public ? PUBLIC_LIMITS : DEFAULT_LIMITS),
    privateFolders: [dataDir, ...secretsOf(options)],
    unsafeNoSandbox: options.unsafeNoSandbox,
    localDevices: options.localDevices,
    spares: options.spares,
    simulatorThreads: options.simulatorThreads,
    fleet: fleet?.dispatcher,
  });
  const isShared = access.token !== undefined || options.public;
  const operatorToken =
    options.operatorToken || (isShared ? storedToken(dataDir, 'operator-token') : undefined);
  const { hourlyPrice } = options;
  const workshops =
    typeof links === 'string'
      ? undefined
      : new Workshops(new WorkshopStore(openDatabase(dataDir), links.quota), host, log);
  const service: Service = {
    host,
    access,
    links,
    workshops,
    operator: operatorRoutes(host, { token: operatorToken, version, hourlyPrice, lifetime }),
    isPublic: options.public,
    log,
    version,
    heartbeatMs: HEARTBEAT_MS,
  };
  const { devices, gaps } = await host.describe();
  const server = await listen(service, options.port, credentials).catch((error: unknown) => {
    if (!isRecord(error) || error.code !== 'EADDRINUSE') throw error;
    const flag = process.env.npm_lifecycle_event === 'start' ? '`npm start -- --port N`' : '--port';
    throw new Error(
      `port ${options.port} is in use, perhaps by another Lanewise. Stop that, or choose another port with ${flag}.`,
    );
  });
  let closing: Promise<void> | undefined;
  const closeAll = async (): Promise<void> => {
    workshops?.close();
    await Promise.all([server.close(), host.close()]);
    if (typeof links !== 'string') links.close();
  };
  const close = (): Promise<void> => (closing ??= closeAll());
  const shutDown = (): void => void close().then(() => process.exit(0));
  const endByItself = async (ending: ExitReason | Error): Promise<never> => {
    if (ending instanceof Error) console.error(`lanewise: ${ending.message}`);
    const reason = ending instanceof Error ? 'error' : ending;
    return process.exit(await lifetime.end(reason, { drain: () => host.drain(), close }));
  };
  process.once('SIGINT', shutDown).once('SIGTERM', shutDown);
  void Promise.race([lifetime.over(host), ...(fleet ? [fleet.failed] : [])]).then(endByItself);
  void host.warm();
  workshops?.resumeGrading();
  const origins = originsOf({ ...options, allowHost }, server.port, credentials !== undefined);
  service.networkOrigin = origins.forRoom;

  const secret = access.token ? `/#token=${encodeURIComponent(access.token)}` : '';
  const [first, ...others] = origins.all.map((origin) => origin + secret);
  console.log(`Lanewise is at ${bold(first!)}`);
  for (const address of others) console.log(`        and at ${address}`);
  if (fleet || isShared || hourlyPrice !== undefined) {
    const own = operatorToken ? `#token=${encodeURIComponent(operatorToken)}` : '';
    console.log(`The operator's page is at ${origins.all[0]}/operator${own}`);
  }
  for (const { id, name } of devices) console.log(dim(`  ${id}  ${name}`));
  for (const { message } of gaps) console.log(dim(`  ${message}`));
  if (typeof links === 'string') console.log(`  ${links}`);
  if (options.unsafeNoSandbox) console.log('  There is no sandbox: kernels run with your rights.');
  if (credentials && !options.cert) {
    console.log('  The certificate is self-signed, so each browser warns once. Its SHA-256 is');
    console.log(dim(`  ${fingerprintOf(credentials)}`));
  }
  return { service, ownOrigin: origins.own };
}

/** NATS's client is loaded only where there is a fleet. */
async function joinFleet(
  options: ServeOptions,
  log: Logger,
): Promise<{ dispatcher: HostOptions['fleet']; failed: Promise<Error> } | undefined> {
  const address = natsAddress(options, 'server');
  if (!address) return undefined;
  const { Connection } = await import('../fleet/connection.ts');
  const { FleetDispatcher } = await import('../fleet/dispatcher.ts');
  const connection = await Connection.open(address, log);
  return {
    dispatcher: (local, onChange) =>
      FleetDispatcher.open({ connection, version, log }, local, onChange),
    failed: connection.failed,
  };
}

/** The rest of the server works without links. Visitors learn that there are none, and the operator why. */
function openLinks(dataDir: string, quota: number | undefined): LinkStore | string {
  try {
    return new LinkStore(openDatabase(dataDir), quota);
  } catch (error) {
    console.error(`lanewise: cannot open the database: ${messageOf(error)}`);
    return 'This server cannot open its database, so it has no stored links for now.';
  }
}

function accessRules(options: ServeOptions, dataDir: string): AccessRules {
  const reach = { host: options.host, allowedHosts: options.allowHost ?? [] };
  const localOnly = isLocalOnly(reach);
  if (options.unsafeNoSandbox && (!localOnly || options.public)) {
    throw new UsageError('--unsafe-no-sandbox is for one person, so it works on loopback only.');
  }
  if (options.public && options.token) throw new UsageError('Give --public or a token, not both.');
  const isOpen = localOnly || options.public;
  const token = options.token || (isOpen ? undefined : storedToken(dataDir, 'token'));
  return { ...reach, token, trustsProxy: options.trustProxy };
}

/** Kept, so that addresses which were handed out still work after a restart. */
function storedToken(dataDir: string, name: string): string {
  const path = join(dataDir, name);
  const stored = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (stored) return stored;
  const token = randomBytes(18).toString('base64url');
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return token;
}
