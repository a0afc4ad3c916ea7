import { execFile } from 'node:child_process'
import { type Environment, findExecutable } from './environment.ts'
import { HandshakeError } from './errors.ts'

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
  return (args, input) =>
    new Promise((resolve, reject) => {
      const options = { cwd, env, timeout: TIMEOUT }
      const child = execFile(executable, ['-u', ...server, ...args], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout.trim())
        const cause = stderr.trim() || error.message
        reject(new HandshakeError('TMUX_FAILED', `tmux ${args[0]} failed: ${cause}`, 'Check that `tmux` starts.'))
      })
      // If tmux ends without reading, its own complaint is the one to report.
      child.stdin?.on('error', () => {}).end(input)
    })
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
