import { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { existsSync } from 'node:fs'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { type SimpleGit, simpleGit } from 'simple-git'
import { oneLine } from '../../model/text.ts'

const TIMEOUT_MS = 30_000
const GRACE_MS = 2000
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024

/** All that git inherits. GIT_DIR, GIT_INDEX_FILE and the like would point it at whatever started the daemon. */
const INHERITED = `PATH HOME XDG_CONFIG_HOME TMPDIR DEVELOPER_DIR GIT_EXEC_PATH GIT_CEILING_DIRECTORIES
  GIT_CONFIG_NOSYSTEM GIT_CONFIG_SYSTEM GIT_CONFIG_GLOBAL`.split(/\s+/)

// With no protocol allowed, a partial clone cannot fetch a missing object, even where git ignores GIT_NO_LAZY_FETCH.
const FIXED = { LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }

// Before 2.36, git takes `core.fsmonitor=false` for the name of a program. An empty value is off in every release.
const NO_PROGRAMS = ['core.fsmonitor=', 'core.hooksPath=/dev/null']

const BORROWED = 'HANDSHAKE_BORROWED_OBJECTS'

/** An environment in which git also reads the objects in a folder. */
export function borrowingObjects(env: Environment, folder: string): Environment {
  return { ...env, [BORROWED]: folder }
}

export interface GitOptions {
  env: Environment
  /** Further settings, each as `key=value`. */
  config?: readonly string[]
  timeoutMs?: number
}

export interface GitCall {
  input?: Buffer | string
  maxOutputBytes?: number
  /** Variables for this command alone, such as GIT_INDEX_FILE. */
  variables?: Record<string, string>
  /** An exit code besides 0 that is an answer. */
  alsoAccept?: number
}

export interface GitOutput {
  stdout: Buffer
  stderr: Buffer
}

/** Runs one git command. It rejects unless git exits with 0. */
export type Git = (args: readonly string[], call?: GitCall) => Promise<GitOutput>

/** Git in a directory, without optional locks, hooks, fsmonitor or network. `openRepository` also turns filters off. */
export function gitIn(directory: string, { env, config = [], timeoutMs = TIMEOUT_MS }: GitOptions): Git {
  const binary = findExecutable('git', env)
  if (!binary)
    throw new HandshakeError('GIT_NOT_FOUND', 'git is not on PATH.', 'Install git, then run `handshake setup`.')
  if (!existsSync(directory)) {
    throw new HandshakeError('DIRECTORY_NOT_FOUND', `${directory} does not exist.`, 'Put the directory back.')
  }
  const settings = [...NO_PROGRAMS, ...config]
  const common = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.includes(name))),
    ...FIXED,
    // Quoted, because git splits the value at colons.
    ...(env[BORROWED] && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(env[BORROWED]) }),
  }

  return (args, { input, maxOutputBytes = MAX_OUTPUT_BYTES, variables: own, alsoAccept = 0 } = {}) =>
    new Promise((resolve, reject) => {
      const variables = { ...common, ...own }
      let stopped: string | undefined
      const git = simpleGit({
        baseDir: directory,
        binary,
        config: settings,
        allowConfig: settings.map((setting) => setting.slice(0, setting.indexOf('='))),
        allowEnvironment: Object.keys(variables),
        // Neither GIT_SSH_COMMAND nor GIT_ASKPASS is inherited: only a caller sets them, to keep git from prompting.
        unsafe: { allowUnsafeCustomBinary: true, allowUnsafeSshCommand: true, allowUnsafeAskPass: true },
        input: () => input,
        // The only place where simple-git gives any command's output as bytes, and its exit code.
        errors: (error, { exitCode, stdOut, stdErr }) => {
          const stderr = Buffer.concat(stdErr)
          if ([0, alsoAccept].includes(exitCode) && !stopped)
            resolve({ stdout: Buffer.concat(stdOut.splice(0)), stderr })
          else reject(failure(directory, args, stopped ?? `failed: ${oneLine(stderr.toString(), 300) || exitCode}`))
          return error
        },
      }).env(variables)

      const forget = onSpawn(git, (child) => {
        supervise(child, { timeoutMs, maxOutputBytes }, (reason) => {
          stopped ??= reason
        })
        // simple-git stops reading 50 ms after the exit, which cuts long output short on a busy machine, and its switch
        // for that, `onExit: false`, leaks memory with every command. So only 'close' tells of a git's end.
        child.once('spawn', () => child.removeAllListeners('exit'))
        if (!input) child.stdin?.end()
      })
      git
        .raw([...args])
        .catch(reject)
        .finally(forget)
    })
}

function failure(directory: string, args: readonly string[], what: string): HandshakeError {
  return new HandshakeError('GIT_FAILED', `git ${args[0]} ${what}`, `Check that \`git status\` works in ${directory}.`)
}

/** simple-git hides its child process and can send it nothing but SIGINT, so the child is recognised by its stdout. */
function onSpawn(git: SimpleGit, listener: (child: ChildProcess) => void): () => void {
  let newest: unknown
  const note = (message: unknown): void => {
    newest = message instanceof Object && 'process' in message ? message.process : undefined
  }
  subscribe('child_process', note)
  git.outputHandler((_command, stdout) => {
    if (newest instanceof ChildProcess && newest.stdout === stdout) listener(newest)
  })
  return () => unsubscribe('child_process', note)
}

/** SIGTERM comes first, because git then removes any lock that it holds. */
function supervise(
  child: ChildProcess,
  { timeoutMs, maxOutputBytes }: { timeoutMs: number; maxOutputBytes: number },
  onStop: (reason: string) => void,
): void {
  let timer = setTimeout(stop, timeoutMs, `did not finish within ${timeoutMs / 1000} s`)
  let printed = 0

  function stop(reason: string): void {
    onStop(reason)
    clearTimeout(timer)
    child.kill('SIGTERM')
    // A process that git started may hold the pipes open.
    child.stdout?.destroy()
    child.stderr?.destroy()
    timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS)
  }

  child.stdout?.on('data', (chunk: Buffer) => {
    printed += chunk.length
    if (printed > maxOutputBytes) stop(`printed more than ${maxOutputBytes} bytes`)
  })
  child.on('close', () => clearTimeout(timer))
}
