import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { type Environment, folderFrom } from './environment.ts'

/** Where everything of Handshake's lives. */
export interface Home {
  root: string
  database: string
  /** Damaged databases that were set aside, one a folder, and the folder of one that is still being recovered. */
  damaged: string
  recovering: string
  /** A second copy of the list of forgotten sessions, should the database lose its own. */
  forgotten: string
  config: string
  token: string
  /** `daemon.json`: who is serving this home, and where. */
  daemonFile: string
  lock: string
  /** The process that holds the lock, and an empty file that is there while it is too busy to answer. */
  holder: string
  busy: string
  /** PATH and the agents' location variables, as `setup` saw them. */
  environment: string
  /** The script through which hooks, MCP servers and the service start Handshake. */
  launcher: string
  log: string
  /** Why the daemon last failed to start, for the command that started it. */
  startupError: string
  /** Hooks that wait for the daemon, one a file. */
  spool: string
  /** While a daemon runs: the named pipe that wakes it for the spool, and the events that must be posted instead. */
  bell: string
  awaitedHooks: string
  backups: string
  /** Saved briefs. */
  handoffs: string
  /** The user's templates and tool profiles, which Handshake only reads. */
  templates: string
  tools: string
  /** Which of the projects' own templates the user has approved. */
  approvals: string
  /** The lists of MCP servers that agents are started with. */
  serverLists: string
  /** The age key of everything pushed, and the bare repository that caches the remote. */
  remoteKey: string
  remoteClone: string
  /** What `setup` added to which files, for `uninstall`. */
  ledger: string
}

export function locateHome(env: Environment): Home {
  const root = folderFrom(env, 'HANDSHAKE_HOME', '.handshake')
  return {
    root,
    database: join(root, 'sessions.db'),
    damaged: join(root, 'damaged'),
    recovering: join(root, 'damaged', 'recovering'),
    forgotten: join(root, 'forgotten.json'),
    config: join(root, 'config.toml'),
    token: join(root, 'token'),
    daemonFile: join(root, 'daemon.json'),
    lock: join(root, 'daemon.lock'),
    holder: join(root, 'daemon.holder'),
    busy: join(root, 'daemon.busy'),
    environment: join(root, 'environment.json'),
    launcher: join(root, 'launcher.sh'),
    log: join(root, 'logs', 'daemon.log'),
    startupError: join(root, 'logs', 'startup-error.json'),
    spool: join(root, 'spool'),
    bell: join(root, 'daemon.bell'),
    awaitedHooks: join(root, 'daemon.awaited'),
    backups: join(root, 'backups'),
    handoffs: join(root, 'handoffs'),
    templates: join(root, 'templates'),
    tools: join(root, 'tools'),
    approvals: join(root, 'approved-templates.json'),
    serverLists: join(root, 'mcp'),
    remoteKey: join(root, 'remote.key'),
    remoteClone: join(root, 'remote.git'),
    ledger: join(root, 'installed.json'),
  }
}

export function createHome(home: Home): void {
  for (const folder of [join(home.root, 'logs'), home.spool]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  chmodSync(home.root, 0o700)
}
