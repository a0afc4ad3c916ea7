import type { ChildProcess } from 'node:child_process'
import { closeSync, constants, openSync, readFileSync } from 'node:fs'
import { type Build, packageFile } from './build.ts'
import type { Environment } from './environment.ts'
import { codeOf } from './errors.ts'
import { readStateFile } from './files.ts'
import type { Home } from './home.ts'

/** The content of `daemon.json`. */
export interface DaemonRecord extends Build {
  pid: number
  url: string
}

/** The daemon that `daemon.json` names, if that process still exists. Only an answer from it proves more. */
export function recordedDaemon(home: Home): DaemonRecord | undefined {
  const { pid, url, version, builtAt } = readStateFile(home.daemonFile) ?? {}
  if (typeof pid !== 'number' || typeof url !== 'string' || !isAlive(pid)) return undefined
  return {
    pid,
    url,
    version: typeof version === 'string' ? version : '0.0.0',
    builtAt: typeof builtAt === 'number' ? builtAt : 0,
  }
}

/**
 * The recorded daemon, if it is known without asking that its port is still its own. Only a living daemon holds the bell
 * open, and it removes the record of an earlier one before that, and its own before it stops listening.
 */
export function listeningDaemon(home: Home): DaemonRecord | undefined {
  try {
    closeSync(openSync(home.bell, constants.O_WRONLY | constants.O_NONBLOCK))
  } catch {
    return undefined
  }
  return recordedDaemon(home)
}

export function readToken(home: Home): string {
  return readFileSync(home.token, 'utf8').trim()
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

/** The exit code of a daemon that found another one serving its home. */
export const ALREADY_RUNNING = 3

/** glibc otherwise keeps a pool of freed memory for each thread, which costs an idle daemon 10 MB. */
export const DAEMON_VARIABLES = { MALLOC_ARENA_MAX: '1' }

/** The command that runs the daemon in the foreground. */
export function daemonCommand(): [node: string, ...args: string[]] {
  return [process.execPath, packageFile('dist', 'daemon.cjs')]
}

/** Starts a daemon that outlives this process. If one is already serving the home, the new one exits at once. */
export function spawnDaemon(home: Home, env: Environment): ChildProcess {
  // Loaded here because the hook client, which rarely gets this far, counts milliseconds.
  const { spawn } = process.getBuiltinModule('node:child_process')
  const [node, ...args] = daemonCommand()
  const child = spawn(node, args, {
    cwd: '/',
    env: { ...env, ...DAEMON_VARIABLES, HANDSHAKE_HOME: home.root },
    detached: true,
    stdio: 'ignore',
  })
  child.unref()
  return child
}
