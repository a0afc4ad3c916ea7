import { type Environment, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { runProgram } from '@handshake/core/program'

/** Set for hooks and aliases, these would point git at the worktree that the command was run from. */
const CALLERS_OWN = /^GIT_(DIR|WORK_TREE|INDEX_FILE)$/

/** The user's own git in a directory, with their settings, filters, hooks and keys. */
export interface UsersGit {
  directory: string
  /** Gives the output without its last line break, and rejects unless git exits with 0. */
  run(...args: string[]): Promise<string>
  /** The same, for the records of a command that was given `-z`. */
  records(...args: string[]): Promise<string[]>
  /** For a command whose exit code is the answer. */
  ask(args: readonly string[], input?: string): Promise<{ code: number; output: string }>
  /** The same git with more variables, and perhaps somewhere else. */
  with(variables: Environment, directory?: string): UsersGit
}

/** `remedy` is the next step after a command has failed. */
export function usersGit(directory: string, env: Environment, remedy: string, variables: Environment = {}): UsersGit {
  const executable = findExecutable('git', env)
  if (!executable) throw new HandshakeError('GIT_NOT_FOUND', 'git is not on PATH.', 'Install git.')
  const inherited = Object.entries(env).filter(([name]) => !CALLERS_OWN.test(name))
  const options = {
    cwd: directory,
    env: { ...Object.fromEntries(inherited), ...variables },
    maxBuffer: Number.POSITIVE_INFINITY,
  }
  const run: UsersGit['run'] = async (...args) => {
    const { error, stdout, stderr } = await runProgram([executable, ...args], options)
    if (!error) return stdout.replace(/\n$/, '')
    const said = error.signal ? `stopped by ${error.signal}` : stderr.trim() || stdout.trim() || error.message
    throw new HandshakeError('GIT_FAILED', `git ${args[0]} failed: ${said}`, remedy)
  }
  return {
    directory,
    run,
    records: async (...args) => (await run(...args)).split('\0').slice(0, -1),
    async ask(args, input) {
      const { error, stdout } = await runProgram([executable, ...args], options, input)
      const code = typeof error?.code === 'number' ? error.code : -1
      return { code: error ? code : 0, output: stdout.replace(/\n$/, '') }
    },
    with: (more, elsewhere = directory) => usersGit(elsewhere, env, remedy, { ...variables, ...more }),
  }
}

/** Those of some paths that git ignores. */
export async function ignoredAmong(git: UsersGit, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return []
  // With `./`, a name that starts with a colon is no pathspec.
  const { output } = await git.ask(['check-ignore', '-z', '--stdin'], paths.map((path) => `./${path}\0`).join(''))
  return output
    .split('\0')
    .slice(0, -1)
    .map((path) => path.slice('./'.length))
}
