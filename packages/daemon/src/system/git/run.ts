import { existsSync } from 'node:fs'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { oneLine } from '../../model/text.ts'
import { deniedRead } from './denied.ts'
import { type GitOutput, runOrdinary, runStreaming, type Streams } from './runners.ts'

const TIMEOUT_MS = 30_000
/** Commands that read no input and answer in a few lines. */
const ORDINARY = ['check-ref-format', 'init', 'remote', 'rev-parse', 'symbolic-ref', 'update-ref']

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

/** For those who only read, and at the same moment: a command that several of them give is run once. */
export type Answers = Map<string, Promise<GitOutput>>

export interface GitOptions {
  env: Environment
  /** Further settings, each as `key=value`. */
  config?: readonly string[]
  timeoutMs?: number
  answers?: Answers
}

export interface GitCall extends Streams {
  /** Variables for this command alone, such as GIT_INDEX_FILE. */
  variables?: Record<string, string>
  /** An exit code besides 0 that is an answer. */
  alsoAccept?: number
}

/** Runs one git command. It rejects unless git exits with 0. */
export type Git = (args: readonly string[], call?: GitCall) => Promise<GitOutput>

/** Git in a directory, without optional locks, hooks, fsmonitor or network. `openRepository` also turns filters off. */
export function gitIn(directory: string, { env, config = [], timeoutMs = TIMEOUT_MS, answers }: GitOptions): Git {
  const binary = findExecutable('git', env)
  if (!binary)
    throw new HandshakeError('GIT_NOT_FOUND', 'git is not on PATH.', 'Install git, then run `handshake setup`.')
  if (!existsSync(directory)) {
    throw (
      deniedRead(directory, env) ??
      new HandshakeError('DIRECTORY_NOT_FOUND', `${directory} does not exist.`, 'Put the directory back.')
    )
  }
  const settings = [...NO_PROGRAMS, ...config]
  const common = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.includes(name))),
    ...FIXED,
    // Quoted, because git splits the value at colons.
    ...(env[BORROWED] && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(env[BORROWED]) }),
  }

  const git: Git = async (args, { variables, alsoAccept = 0, ...streams } = {}) => {
    const command = { binary, directory, settings, args, env: { ...common, ...variables }, timeoutMs }
    const isOrdinary = ORDINARY.includes(args[0] ?? '') && Object.keys(streams).length === 0
    const running = isOrdinary ? runOrdinary(command) : runStreaming(command, streams)
    const { exitCode, stopped, ...output } = await running.catch((error) => {
      throw deniedRead(directory, env, error) ?? error
    })
    if (!stopped && (exitCode === 0 || exitCode === alsoAccept)) return output
    const what = stopped ?? `failed: ${oneLine(output.stderr.toString(), 300) || exitCode}`
    throw (
      deniedRead(directory, env, what) ??
      new HandshakeError('GIT_FAILED', `git ${args[0]} ${what}`, `Check that \`git status\` works in ${directory}.`)
    )
  }
  return (args, call) => {
    if (!answers || call) return git(args, call)
    const question = JSON.stringify([directory, settings, common, args])
    const answer = answers.get(question) ?? git(args)
    answers.set(question, answer)
    return answer
  }
}
