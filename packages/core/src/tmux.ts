import { type Environment, findExecutable } from './environment.ts'
import { HandshakeError } from './errors.ts'
import { runProgram } from './program.ts'

const TIMEOUT = 15_000

/** A tmux session, by its server's socket and its name. */
export interface TmuxPlace {
  socket: string
  session: string
}

/** Runs tmux and gives what it printed. Tmux parses its arguments, so outside text belongs in `input`. */
export type Tmux = (args: readonly string[], input?: string) => Promise<string>

export function requireTmux(env: Environment): string {
  const executable = findExecutable('tmux', env)
  if (executable) return executable
  throw new HandshakeError(
    'TMUX_NOT_FOUND',
    'A lane runs in tmux, which is not on PATH.',
    'Install it, for example with `brew install tmux` or `sudo apt install tmux`.',
  )
}

/** Without a socket, it talks to the server that the environment leads to. */
export function tmuxIn(env: Environment, { socket, cwd }: { socket?: string; cwd?: string }): Tmux {
  const executable = requireTmux(env)
  const server = socket ? ['-S', socket] : []
  return async (args, input) => {
    const { error, stdout, stderr } = await runProgram(
      [executable, '-u', ...server, ...args],
      { cwd, env, timeout: TIMEOUT },
      input,
    )
    if (!error) return stdout.trim()
    const cause = stderr.trim() || error.message
    throw new HandshakeError('TMUX_FAILED', `tmux ${args[0]} failed: ${cause}`, 'Check that `tmux` starts.')
  }
}

/** A bare name would also match any session that starts with it. */
export function exactly(session: string): string {
  return `=${session}:`
}

export function hasSession(tmux: Tmux, session: string): Promise<boolean> {
  return tmux(['has-session', '-t', exactly(session)]).then(
    () => true,
    () => false,
  )
}

export async function closeSession(tmux: Tmux, session: string): Promise<void> {
  try {
    await tmux(['kill-session', '-t', exactly(session)])
  } catch (error) {
    if (await hasSession(tmux, session)) throw error
  }
}
