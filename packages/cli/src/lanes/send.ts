import { setTimeout as delay } from 'node:timers/promises'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { runProgram } from '@handshake/core/program'
import { type Tmux, tmuxIn } from '@handshake/core/tmux'
import type { Api } from '@handshake/daemon/api/operations/index'
import { asText, PASTE_WINDOW, paste, press } from './keyboard.ts'
import { hasAppeared, quoted, readScreen, type Screen } from './screen.ts'

export const KEYS = ['Enter', 'Escape', 'Up', 'Down', 'Left', 'Right', 'Tab', 'Space', 'C-c', 'C-u'] as const
export const LINES_SHOWN = 16

const START_WAIT = 30_000
const TEXT_WAIT = 5000
/** A key that has changed the screen, and has not appeared after this long, has answered a dialog. */
const KEY_WAIT = 2000
const POLL_INTERVAL = 100
const ONE_KEY = /^[a-z\d]$/i
/** After these, Enter would break the line or choose from a list of completions. */
const OPEN_ENDED = /(\\|(^|\s)[@$#]\S*)$/

type Lane = Api['lane']['output']

/** The pane that a lane's program runs in. */
export interface Target {
  name: string
  tmux: Tmux
  pane: string
  isAgent: boolean
}

export interface Sent {
  /** It went in as a message. Otherwise keys were pressed. */
  submitted: boolean
  screen: Screen
}

export function notRunning(name: string): HandshakeError {
  const remedy = `Carry its work on with \`handshake restore ${name} --agent AGENT --lane\`, or start afresh with \`handshake new\`.`
  return new HandshakeError('LANE_REFUSED', `The lane ${name} is not running.`, remedy)
}

/** Finds the pane by its process, wherever the user has moved it, and waits for an agent that is still starting. */
export async function reach({ name, agent, tmux: place, pid, whileStarting }: Lane, env: Environment): Promise<Target> {
  if (!place || pid === null) throw notRunning(name)
  const tmux = tmuxIn(env, place)
  for (const deadline = performance.now() + START_WAIT; performance.now() < deadline; await delay(POLL_INTERVAL)) {
    const panes = await tmux(['list-panes', '-a', '-F', '#{pane_pid} #{pane_dead} #{pane_id} #{pane_tty}'])
    const [, pane, tty] = new RegExp(`^${pid} 0 (%\\d+) (.+)$`, 'm').exec(panes) ?? []
    if (!pane || !tty) throw notRunning(name)
    if (!agent || ((await readsKeys(tty)) && isDrawn(await readScreen(tmux, pane), whileStarting)))
      return { name, tmux, pane, isAgent: agent !== null }
  }
  throw new HandshakeError(
    'LANE_REFUSED',
    `The agent in the lane ${name} reads no keys, so nothing was sent. It is starting, waits for a limit to reset, or has no screen.`,
    `Look at it with \`handshake attach ${name}\`.`,
  )
}

/** Enter follows only once the screen shows the text, since at a dialog it would choose whatever is selected. */
export async function sendText(target: Target, text: string): Promise<Sent> {
  const { tmux, pane, isAgent } = target
  const before = await readScreen(tmux, pane)
  const isKey = ONE_KEY.test(text)
  await (isKey ? press(tmux, pane, text) : paste(tmux, pane, OPEN_ENDED.test(text) ? `${text} ` : text, isAgent))

  let shownAt: number | undefined
  for (const start = performance.now(); ; await delay(POLL_INTERVAL)) {
    const screen = await readScreen(tmux, pane)
    if (hasAppeared(asText(text), before, screen)) {
      // Counted from here, since a busy agent may have read the paste only now.
      shownAt ??= performance.now()
      if (performance.now() - shownAt < PASTE_WINDOW) continue
      await press(tmux, pane, 'Enter')
      return { submitted: true, screen }
    }
    const waited = performance.now() - start
    if (isKey && waited > KEY_WAIT && screen.lines.join() !== before.lines.join()) return { submitted: false, screen }
    if (waited > TEXT_WAIT)
      throw notTaken(target, isKey ? `Nothing changed at the key ${text}` : 'The text did not appear', screen)
  }
}

export async function sendKeys({ tmux, pane }: Target, keys: readonly (typeof KEYS)[number][]): Promise<Sent> {
  let screen = await readScreen(tmux, pane)
  for (const key of keys) {
    await press(tmux, pane, key)
    await delay(PASTE_WINDOW)
    // The key may have ended the agent.
    screen = await readScreen(tmux, pane).catch(() => ({ lines: [] }))
  }
  return { submitted: false, screen }
}

/** Until an agent has taken the terminal over, that echoes what is typed, and keeps it for the first dialog. */
async function readsKeys(tty: string): Promise<boolean> {
  const { error, stdout } = await runProgram(['/bin/stty', process.platform === 'linux' ? '-F' : '-f', tty, '-a'], {})
  return error !== null || stdout.includes('-icanon')
}

function isDrawn({ lines }: Screen, whileStarting: string | null): boolean {
  const last = lines.findLast((line) => line.trim())
  return last !== undefined && !(whileStarting && last.includes(whileStarting))
}

function notTaken({ name }: Target, what: string, { lines }: Screen): HandshakeError {
  return new HandshakeError(
    'LANE_REFUSED',
    `${what}, so Enter was not pressed. The lane ${name} shows:${quoted(lines, LINES_SHOWN)}`,
    `At a dialog, send a choice's number or letter, or move with --key and confirm with \`--key Enter\`. Or run \`handshake attach ${name}\`.`,
  )
}
