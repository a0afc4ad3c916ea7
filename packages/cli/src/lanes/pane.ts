import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { closeSession, exactly, type Tmux, type TmuxPlace, tmuxIn } from '@handshake/core/tmux'
import { handOver } from '../hand-over.ts'
import type { Undo } from './checkout.ts'
import { PASTE_WINDOW, paste, press } from './keyboard.ts'
import { quoted } from './screen.ts'

export const PANE_COMMAND = 'run-lane'

const START_TIMEOUT = 30_000
const POLL_INTERVAL = 25
/** A tool that is still there after this long has started. */
const PROBATION = 1000
const LINES_QUOTED = 10
/** These describe a terminal, so the pane's own apply. */
const TERMINAL = /^(TERM|TERM_PROGRAM(_VERSION)?|TMUX(_PANE)?|COLUMNS|LINES)$/

export interface Job {
  command: string[]
  cwd: string
  env: Environment
}

export interface Pane extends TmuxPlace {
  pid: number
  /** Fails, with what the tool printed, if it ends at once. It types the keys, if any, once they are due. */
  settle(keys: { text: string; delayMs: number } | undefined, signal: AbortSignal): Promise<void>
}

/**
 * Starts a job in a new tmux session. A running tmux server has an environment of its own, parses its arguments and
 * shows them in `ps`, so the job travels in a private file, which `runJob` reads in the pane and deletes.
 */
export async function openPane(
  session: string,
  job: Job,
  env: Environment,
  onFailure: (undo: Undo) => void,
): Promise<Pane> {
  const folder = mkdtempSync(join(tmpdir(), 'handshake-lane-'))
  const cleanUp = async (): Promise<void> => rmSync(folder, { recursive: true, force: true })
  onFailure(cleanUp)
  const file = join(folder, 'job.json')
  writeFileSync(file, JSON.stringify(job), { mode: 0o600 })

  const tmux = tmuxIn(env, { cwd: job.cwd })
  const runner = [process.execPath, ...process.argv.slice(1, 2), PANE_COMMAND, file]
  onFailure(() => closeSession(tmux, session))
  const started = await tmux([
    ...['new-session', '-d', '-s', session, '-P', '-F', '#{pane_id} #{pane_pid} #{socket_path}', '--', ...runner],
    ...[';', 'set-option', '-w', '-t', exactly(session), 'remain-on-exit', 'on'],
  ])
  const [, pane, pid, socket] = /^(%\d+) (\d+) (.+)$/m.exec(started) ?? []
  if (!pane || !socket) throw new HandshakeError('TMUX_FAILED', 'tmux made no session.', 'Check that `tmux` starts.')

  const settle: Pane['settle'] = async (keys, signal) => {
    const deadline = performance.now() + START_TIMEOUT
    while (existsSync(file) && performance.now() < deadline && !(await isDead(tmux, pane)))
      await delay(POLL_INTERVAL, undefined, { signal })
    await delay(Math.max(PROBATION, keys?.delayMs ?? 0), undefined, { signal })
    if (existsSync(file) || (await isDead(tmux, pane))) throw await endedAtOnce(tmux, pane, job)
    await cleanUp()
    if (keys) await type(tmux, pane, keys.text)
    await tmux(['set-option', '-w', '-u', '-t', pane, 'remain-on-exit'])
  }
  return { socket, session, pid: Number(pid), settle }
}

/** The pane's side of `openPane`. It gives the tool's exit code. */
export function runJob(file: string, paneEnv: Environment): Promise<number> {
  const { command, cwd, env }: Job = JSON.parse(readFileSync(file, 'utf8'))
  rmSync(file)
  const variables = [
    ...Object.entries(env).filter(([name]) => !TERMINAL.test(name)),
    ...Object.entries(paneEnv).filter(([name]) => TERMINAL.test(name)),
  ]
  return handOver(command, { cwd, env: Object.fromEntries(variables) })
}

async function isDead(tmux: Tmux, pane: string): Promise<boolean> {
  return (await tmux(['display-message', '-p', '-t', pane, '#{pane_dead}'])) === '1'
}

async function type(tmux: Tmux, pane: string, text: string): Promise<void> {
  await paste(tmux, pane, text)
  await delay(PASTE_WINDOW)
  await press(tmux, pane, 'Enter')
}

async function endedAtOnce(tmux: Tmux, pane: string, { command: [tool] }: Job): Promise<HandshakeError> {
  const screen = await tmux(['capture-pane', '-p', '-J', '-S', '-', '-t', pane])
  const lines = screen.split('\n').filter((line) => !line.startsWith('Pane is dead'))
  return new HandshakeError(
    'AGENT_FAILED',
    `${tool} ended as soon as it started.${quoted(lines, LINES_QUOTED)}`,
    'Check that it runs in a terminal, then start the lane again.',
  )
}
